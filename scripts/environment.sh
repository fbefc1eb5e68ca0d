# shellcheck shell=bash
# Sourced by the other scripts: where the test tools are, and how to make Vulkan use them.

tools=${INCLUDE_HLSL_TOOLS:-$HOME/.cache/include-hlsl-tools}
export PATH=$tools/bin:$PATH

# Prints the first Vulkan manifest that matches a pattern, ours before the system's.
vulkan_manifest() {
  local prefix
  for prefix in "$tools" /usr/local /usr; do
    if compgen -G "$prefix/share/vulkan/$1"; then break; fi
  done | sed -n 1p
}

# Makes every Vulkan program started from this shell run on lavapipe, and lets it find the layer.
use_lavapipe() {
  local driver layer
  driver=$(vulkan_manifest "icd.d/lvp_icd.$(uname -m).json")
  layer=$(vulkan_manifest explicit_layer.d/VkLayer_khronos_validation.json)
  export VK_DRIVER_FILES=${driver:-$(vulkan_manifest 'icd.d/lvp_icd*.json')}
  export VK_LAYER_PATH=${layer%/*}
  export VK_LOADER_LAYERS_DISABLE='~implicit~'
  export LD_LIBRARY_PATH=$tools/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}
