// With -DENGINE a shader is like a big engine's: thousands of lines, few of which it reaches.
#pragma once

#ifdef ENGINE
namespace unused_a {
#include "unused.hlsli"
}
namespace unused_b {
#include "unused.hlsli"
}
namespace unused_c {
#include "unused.hlsli"
}
#endif

#include "library.hlsli"
