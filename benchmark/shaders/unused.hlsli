// Copies of the library that nothing calls.
namespace copy1 {
#include "library.hlsli"
}
namespace copy2 {
#include "library.hlsli"
}
namespace copy3 {
#include "library.hlsli"
}
namespace copy4 {
#include "library.hlsli"
}
namespace copy5 {
#include "library.hlsli"
}
namespace copy6 {
#include "library.hlsli"
}
namespace copy7 {
#include "library.hlsli"
}
namespace copy8 {
#include "library.hlsli"
}
