// The pixel shader takes only some of the vertex shader's outputs, and in another order.
struct Corner {
    float4 position : SV_Position;
    float spare : FOG;
    float clip : SV_ClipDistance;
    float2 red_green : TEXCOORD0;
    nointerpolation float blue : COLOR;
};

Corner place(uint id : SV_VertexID) {
    Corner corner;
    corner.position = float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1);
    corner.spare = 9;
    corner.clip = 4;
    corner.red_green = float2(1, 2);
    corner.blue = 3;
    return corner;
}

float4 shade(nointerpolation float blue : COLOR0, float2 red_green : TexCoord, float clip : SV_ClipDistance) : SV_Target {
    return float4(red_green, blue, select(blue > 0, clip, 0));
}
