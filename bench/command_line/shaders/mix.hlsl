// mix.comp in HLSL.
StructuredBuffer<uint> a;
StructuredBuffer<uint> b;
RWStructuredBuffer<uint> sums;
uint rounds;

[numthreads(64, 1, 1)]
void main(uint index : SV_DispatchThreadID) {
    uint count, stride;
    sums.GetDimensions(count, stride);
    if (index >= count)
        return;
    uint hash = a[index];
    for (uint i = 0; i < rounds; ++i)
        hash = (hash ^ hash >> 15) * 0x2c1b3c6du + i;
    sums[index] = hash + b[index];
}
