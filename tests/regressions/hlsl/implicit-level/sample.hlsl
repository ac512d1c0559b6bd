Texture2D<float> map;
SamplerState nearest;

float4 main(float4 position : SV_Position) : SV_Target {
    return float4(map.Sample(nearest, position.xy / 2), map.Sample(nearest, position.xy),
                  map.SampleBias(nearest, position.xy / 2, 1), 1);
}
