#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef struct { int a; float b; } Packet;

kernel void send(write_only pipe Packet out, half h) {
    const Packet packet = {3, h};
    write_pipe(out, &packet);
}

kernel void receive(read_only pipe Packet in, global Packet* out) {
    Packet packet;
    read_pipe(in, &packet);
    *out = packet;
}
