<?xml version="1.0" encoding="UTF-8"?>
<!-- A made-up API in the registry's notation. -->
<registry>
  <types>
    <type category="define">typedef struct _cl_kettle* <name>cl_kettle</name>;</type>
    <type category="define">typedef <type>cl_ulong</type> <name>cl_bitfield</name>;</type>
    <type category="define">typedef <type>cl_bitfield</type> <name>cl_kettle_flags</name>;</type>
    <type category="define">typedef <type>cl_uint</type> <name>cl_kettle_info</name>;</type>
    <type category="define">typedef <type>cl_ulong</type> <name>cl_kettle_properties</name>;</type>
    <type category="struct" name="cl_recipe">
      <member><type>cl_uint</type> <name>grams</name></member>
      <member><type>char</type> <name>title</name>[<name>CL_TITLE_SIZE</name>]</member>
    </type>
  </types>
  <enums name="cl_kettle_flags" type="bitmask">
    <enum bitpos="0" name="CL_KETTLE_WHISTLES"/>
    <enum value="(1 &lt;&lt; 1)" name="CL_KETTLE_CORDLESS"/>
  </enums>
  <enums name="numbers" start="0x10" end="0x1F">
    <enum value="0x10" name="CL_KETTLE_BRAND"/>
    <enum value="0x11" name="CL_KETTLE_LITRES"/>
    <enum value="0x12" name="CL_KETTLE_HEAT"/>
    <enum value="24" name="CL_TITLE_SIZE"/>
  </enums>
  <commands>
    <command>
      <proto><type>cl_kettle</type> <name>clCreateKettle</name></proto>
      <param><type>cl_kettle_flags</type> <name>flags</name></param>
      <param>const <type>cl_kettle_properties</type>* <name>extras</name></param>
      <param><type>cl_int</type>* <name>errcode_ret</name></param>
    </command>
    <command>
      <proto><type>cl_int</type> <name>clRetainKettle</name></proto>
      <param><type>cl_kettle</type> <name>kept</name></param>
    </command>
    <command>
      <proto><type>cl_int</type> <name>clReleaseKettle</name></proto>
      <param><type>cl_kettle</type> <name>dropped</name></param>
    </command>
    <command>
      <proto><type>cl_int</type> <name>clGetKettleInfo</name></proto>
      <param><type>cl_kettle</type> <name>kettle</name></param>
      <param><type>cl_kettle_info</type> <name>param_name</name></param>
      <param><type>size_t</type> <name>param_value_size</name></param>
      <param><type>void</type>* <name>param_value</name></param>
      <param><type>size_t</type>* <name>param_value_size_ret</name></param>
    </command>
    <command>
      <proto><type>cl_int</type> <name>clBrewEXT</name></proto>
      <param><type>cl_uint</type> <name>num_recipes</name></param>
      <param>const <type>cl_recipe</type>* <name>recipes</name></param>
      <param><type>MUG</type> <name>mug</name></param>
    </command>
  </commands>
  <feature api="opencl" name="CL_VERSION_1_0" number="1.0">
    <require comment="cl_kettle_info"><enum name="CL_KETTLE_BRAND"/><enum name="CL_KETTLE_LITRES"/></require>
    <require comment="cl_kettle_properties"><enum name="CL_KETTLE_HEAT"/></require>
    <require>
      <command name="clCreateKettle"/><command name="clGetKettleInfo"/>
      <command name="clRetainKettle"/><command name="clReleaseKettle"/>
    </require>
  </feature>
  <extensions>
    <extension name="cl_ext_brew" revision="1.2.3" depends="CL_VERSION_1_0">
      <require><command name="clBrewEXT"/></require>
    </extension>
  </extensions>
</registry>
