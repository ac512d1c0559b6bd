// Images and exports. An image profile's number is the least count of address VGPRs: that of a 1D image.

OP(image_load,             mimg, 0,  image_load<1>,   vector_memory, loads,             DOES(image_load),                 "Loads a texel.")
OP(image_load_mip,         mimg, 1,  image_load<2>,   vector_memory, loads,             DOES(image_load),                 "Loads a texel from a given mip level.")
OP(image_load_pck,         mimg, 2,  image_load<1>,   vector_memory, loads,             DOES(image_load),                 "Loads a texel's bits unconverted.")
OP(image_load_pck_sgn,     mimg, 3,  image_load<1>,   vector_memory, loads,             DOES(image_load),                 "Loads a texel's bits unconverted, and sign-extends them.")
OP(image_load_mip_pck,     mimg, 4,  image_load<2>,   vector_memory, loads,             DOES(image_load),                 "Loads a texel's bits unconverted from a given mip level.")
OP(image_load_mip_pck_sgn, mimg, 5,  image_load<2>,   vector_memory, loads,             DOES(image_load),                 "Loads a texel's bits from a given mip level, and sign-extends them.")
OP(image_store,            mimg, 8,  image_store<1>,  vector_memory, stores,            DOES(image_store),                "Stores a texel.")
OP(image_store_mip,        mimg, 9,  image_store<2>,  vector_memory, stores,            DOES(image_store),                "Stores a texel to a given mip level.")
OP(image_store_pck,        mimg, 10, image_store<1>,  vector_memory, stores,            DOES(image_store),                "Stores a texel's bits unconverted.")
OP(image_store_mip_pck,    mimg, 11, image_store<2>,  vector_memory, stores,            DOES(image_store),                "Stores a texel's bits unconverted to a given mip level.")
OP(image_get_resinfo,      mimg, 14, image_load<1>,   vector_memory, loads,             DOES(image_size),                 "Gives a mip level's width, height and depth, and the number of levels.")
OP(image_atomic_swap,      mimg, 15, image_store<1>,  vector_memory, atomic,            ATOMIC(exchange<uint32_t>),       "Replaces a texel.")
OP(image_atomic_cmpswap,   mimg, 16, image_store<1>,  vector_memory, atomic | compares, ATOMIC(compare_swap<uint32_t>),   "Stores the first value if the texel holds the second.")
OP(image_atomic_add,       mimg, 17, image_store<1>,  vector_memory, atomic,            ATOMIC(add<uint32_t>),            "Adds to a texel.")
OP(image_atomic_sub,       mimg, 18, image_store<1>,  vector_memory, atomic,            ATOMIC(sub<uint32_t>),            "Subtracts from a texel.")
OP(image_atomic_rsub,      mimg, 19, image_store<1>,  vector_memory, atomic,            ATOMIC(sub_reversed<uint32_t>),   "Replaces a texel with the operand less that texel.")
OP(image_atomic_smin,      mimg, 20, image_store<1>,  vector_memory, atomic,            ATOMIC(min<int32_t>),             "Keeps the signed minimum in a texel.")
OP(image_atomic_umin,      mimg, 21, image_store<1>,  vector_memory, atomic,            ATOMIC(min<uint32_t>),            "Keeps the unsigned minimum in a texel.")
OP(image_atomic_smax,      mimg, 22, image_store<1>,  vector_memory, atomic,            ATOMIC(max<int32_t>),             "Keeps the signed maximum in a texel.")
OP(image_atomic_umax,      mimg, 23, image_store<1>,  vector_memory, atomic,            ATOMIC(max<uint32_t>),            "Keeps the unsigned maximum in a texel.")
OP(image_atomic_and,       mimg, 24, image_store<1>,  vector_memory, atomic,            ATOMIC(bit_and<uint32_t>),        "ANDs into a texel.")
OP(image_atomic_or,        mimg, 25, image_store<1>,  vector_memory, atomic,            ATOMIC(bit_or<uint32_t>),         "ORs into a texel.")
OP(image_atomic_xor,       mimg, 26, image_store<1>,  vector_memory, atomic,            ATOMIC(bit_xor<uint32_t>),        "XORs into a texel.")
OP(image_atomic_inc,       mimg, 27, image_store<1>,  vector_memory, atomic,            ATOMIC(increment_wrap<uint32_t>), "Counts a texel up, wrapping to 0 after the operand.")
OP(image_atomic_dec,       mimg, 28, image_store<1>,  vector_memory, atomic,            ATOMIC(decrement_wrap<uint32_t>), "Counts a texel down, wrapping to the operand after 0.")
OP(image_atomic_fcmpswap,  mimg, 29, image_store<1>,  vector_memory, atomic | compares, ATOMIC(compare_swap_float<float>), "Stores the first float if the texel equals the second.")
OP(image_atomic_fmin,      mimg, 30, image_store<1>,  vector_memory, atomic,            ATOMIC(min_f32),                  "Keeps the lesser float in a texel.")
OP(image_atomic_fmax,      mimg, 31, image_store<1>,  vector_memory, atomic,            ATOMIC(max_f32),                  "Keeps the greater float in a texel.")
OP(image_get_lod,          mimg, 96, image_sample<1>, vector_memory, loads,             DOES(image_level),                "Gives the level of detail that sampling would use.")

// Every way to sample also comes with a depth comparison (_c) and a texel offset (_o). Each takes one more VGPR.
#define IMAGE_SAMPLE(name, way, gfx6, step, vgprs, flags, help)                                                        \
    OP(image_##name##way, mimg, gfx6, image_sample<vgprs>, vector_memory, flags, DOES(image_sample), help ".")         \
    OP(image_##name##_c##way, mimg, gfx6 + step, image_sample<vgprs + 1>, vector_memory, flags, DOES(image_sample),    \
       help ", comparing depths.")                                                                                     \
    OP(image_##name##way##_o, mimg, gfx6 + 2 * step, image_sample<vgprs + 1>, vector_memory, flags,                    \
       DOES(image_sample), help ", at a texel offset.")                                                                \
    OP(image_##name##_c##way##_o, mimg, gfx6 + 3 * step, image_sample<vgprs + 2>, vector_memory, flags,                \
       DOES(image_sample), help ", comparing depths, at a texel offset.")

IMAGE_SAMPLE(sample,  ,       32,  8, 1, loads,           "Samples at the level of detail that the quad implies")
IMAGE_SAMPLE(sample,  _cl,    33,  8, 2, loads,           "Samples at a clamped level of detail")
IMAGE_SAMPLE(sample,  _d,     34,  8, 3, loads,           "Samples with given derivatives")
IMAGE_SAMPLE(sample,  _d_cl,  35,  8, 4, loads,           "Samples with given derivatives and a clamped level of detail")
IMAGE_SAMPLE(sample,  _l,     36,  8, 2, loads,           "Samples at a given level of detail")
IMAGE_SAMPLE(sample,  _b,     37,  8, 2, loads,           "Samples at a biased level of detail")
IMAGE_SAMPLE(sample,  _b_cl,  38,  8, 3, loads,           "Samples at a biased and clamped level of detail")
IMAGE_SAMPLE(sample,  _lz,    39,  8, 1, loads,           "Samples mip level 0")
IMAGE_SAMPLE(sample,  _cd,    104, 2, 3, loads,           "Samples with given coarse derivatives")
IMAGE_SAMPLE(sample,  _cd_cl, 105, 2, 4, loads,           "Samples with given coarse derivatives and a clamped level of detail")
IMAGE_SAMPLE(gather4, ,       64,  8, 1, loads | gathers, "Gathers one component of four texels")
IMAGE_SAMPLE(gather4, _cl,    65,  8, 2, loads | gathers, "Gathers four texels at a clamped level of detail")
IMAGE_SAMPLE(gather4, _l,     68,  8, 2, loads | gathers, "Gathers four texels at a given level of detail")
IMAGE_SAMPLE(gather4, _b,     69,  8, 2, loads | gathers, "Gathers four texels at a biased level of detail")
IMAGE_SAMPLE(gather4, _b_cl,  70,  8, 3, loads | gathers, "Gathers four texels at a biased and clamped level of detail")
IMAGE_SAMPLE(gather4, _lz,    71,  8, 1, loads | gathers, "Gathers four texels of mip level 0")

#undef IMAGE_SAMPLE

OP(exp, exp, 0, export_values, export_data, none, DOES(export_values), "Hands a colour, depth, position or parameter to the next stage of the pipeline.")
