"""A made-up vendor's extension, added to a copy of the registry."""

from lxml import etree

ADDITIONS = {
    "types": ['<type category="define">typedef <type>cl_uint</type> <name>cl_power_mode_acme</name>;</type>'],
    ".": [
        """<enums start="0x70000" end="0x7000F" name="enums.70000" vendor="ACME">
            <enum value="0x70000" name="CL_DEVICE_TEMPERATURE_ACME"/>
            <enum value="0x70001" name="CL_DEVICE_POWER_MODE_ACME"/>
            <enum value="0x70002" name="CL_POWER_MODE_ECO_ACME"/>
            <enum value="0x70003" name="CL_POWER_MODE_FULL_ACME"/>
        </enums>"""
    ],
    "commands": [
        """<command>
            <proto><type>cl_int</type> <name>clSetPowerModeACME</name></proto>
            <param><type>cl_device_id</type> <name>device</name></param>
            <param><type>cl_power_mode_acme</type> <name>mode</name></param>
        </command>"""
    ],
    "extensions": [
        """<extension name="cl_acme_power" revision="1.0.0" supported="opencl">
            <require><type name="cl_power_mode_acme"/><command name="clSetPowerModeACME"/></require>
            <require comment="cl_device_info">
                <enum name="CL_DEVICE_TEMPERATURE_ACME"/><enum name="CL_DEVICE_POWER_MODE_ACME"/>
            </require>
            <require comment="cl_power_mode_acme">
                <enum name="CL_POWER_MODE_ECO_ACME"/><enum name="CL_POWER_MODE_FULL_ACME"/>
            </require>
        </extension>"""
    ],
}


def with_private_extension(registry) -> bytes:
    root = etree.fromstring(registry.read_bytes())
    for parent, elements in ADDITIONS.items():
        root.find(parent).extend(map(etree.fromstring, elements))
    return etree.tostring(root)
