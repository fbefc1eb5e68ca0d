//! Picks textures from an unbounded array that is filled by range, and writes `bindless.png`.

use ash::vk;
use mosaic::{COLUMNS, TILE_SIZE, Tile};
use support::{Gpu, Picture, Result};

include_hlsl::include_hlsl!("mosaic.hlsl", api = ash, array_sizes = { textures = 1024 });

const ROWS: u32 = 4;

fn main() -> std::process::ExitCode {
    support::report(run())
}

/// The texture with this index: a triangle in a colour of its own.
fn texel(index: u32, x: u32, y: u32) -> [u8; 3] {
    if x > y { [240; 3] } else { [90, 50, 170].map(|step| (index * step) as u8) }
}

fn run() -> Result {
    let gpu = Gpu::new(&[mosaic::REQUIREMENTS])?;
    let device = &gpu.device;
    let load = |index| {
        Ok(gpu.image(&Picture::from_fn(TILE_SIZE, TILE_SIZE, |x, y| texel(index, x, y)))?.sampled())
    };
    let early = (0..3).map(load).collect::<Result<Vec<_>>>()?;
    let late = (700..702).map(load).collect::<Result<Vec<_>>>()?;

    let tile = |at: u32| Tile::new([0, 700, 1, 701, 2][at as usize % 5], at % 3 == 1);
    let tiles: Vec<_> = (0..COLUMNS * ROWS).map(tile).collect();
    let tiles = gpu.buffer(vk::BufferUsageFlags::STORAGE_BUFFER, &tiles)?;
    let (width, height) = (COLUMNS * TILE_SIZE, ROWS * TILE_SIZE);
    let target = gpu.image(&Picture::from_fn(width, height, |_, _| [0; 3]))?;

    unsafe {
        let layout = mosaic::PipelineLayout::new(device)?;
        let pool = mosaic::PipelineLayout::create_pool(device, 1)?;
        let pipeline = mosaic::main::create_pipeline(device, layout.handle)?;
        let resources =
            mosaic::set0::Resources { tiles: tiles.whole, textures: &early, target: target.view };
        let set = resources.create_set(device, pool, layout.set0)?;

        gpu.run(|commands| {
            let compute = vk::PipelineBindPoint::COMPUTE;
            device.cmd_bind_pipeline(commands, compute, pipeline);
            device.cmd_bind_descriptor_sets(commands, compute, layout.handle, 0, &[set], &[]);
            let [x, y, z] = mosaic::main::workgroups_for([width, height, 1]);
            device.cmd_dispatch(commands, x, y, z);
            // Textures may arrive after the set is bound, and the array may have holes.
            mosaic::set0::write_textures(device, set, 700, &late);
        })?;

        device.destroy_pipeline(pipeline, None);
        device.destroy_descriptor_pool(pool, None);
        layout.destroy(device);
    }

    let picture = gpu.picture(&target)?;
    picture.save("bindless.png")?;
    picture.check(&Picture::from_fn(width, height, |x, y| {
        let Tile { texture_index, mirrored } = tile(y / TILE_SIZE * COLUMNS + x / TILE_SIZE);
        let x = if mirrored.get() { TILE_SIZE - 1 - x % TILE_SIZE } else { x % TILE_SIZE };
        texel(texture_index, x, y % TILE_SIZE)
    }))
}
