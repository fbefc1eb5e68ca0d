// Fills each tile of the target from the texture that its entry in `tiles` names.

static const uint TILE_SIZE = 30;
static const uint COLUMNS = 8;

struct Tile {
    uint textureIndex;
    bool mirrored;
};

StructuredBuffer<Tile> tiles : register(t0);
Texture2D<float4> textures[] : register(t1);
[[vk::image_format("rgba8")]] RWTexture2D<float4> target : register(u0);

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
    uint2 cell = pixel / TILE_SIZE, texel = pixel % TILE_SIZE;
    Tile tile = tiles[cell.y * COLUMNS + cell.x];
    if (tile.mirrored) texel.x = TILE_SIZE - 1 - texel.x;
    target[pixel] = textures[NonUniformResourceIndex(tile.textureIndex)][texel];
}
