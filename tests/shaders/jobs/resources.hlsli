#pragma once

struct Material {
    Texture2D<float4> map;
    SamplerState sampling;
    float gain;
};

float4 look_up(Material material) { return material.map.SampleLevel(material.sampling, 0.5, 0) * material.gain; }
