//! What there is to see, in buffers and in the heap.

use crate::shaders::scene::{Batch, Draw, Material, Object, Vertex, set0::DescriptorHeap};
use crate::shaders::{lit, occlusion::HitShader};
use ash::vk;
use glam::{Vec2, Vec3, vec2, vec3};
use include_hlsl::Address;
use support::{Buffer, Gpu, Picture, Result, Triangle};

/// The centre and the half size of an object.
pub type Bounds = (Vec3, Vec3);

pub const GROUND: Bounds = (vec3(0.0, -0.1, 0.0), vec3(7.0, 0.1, 5.0));
pub const RED_BOX: Bounds = (vec3(-2.5, 0.8, 0.0), Vec3::splat(0.8));
pub const BLUE_BOX: Bounds = (vec3(-0.2, 0.45, 1.8), Vec3::splat(0.45));
/// The camera cannot see it.
const FAR_BOX: Bounds = (vec3(40.0, 1.0, 0.0), Vec3::ONE);
/// A green sheet with three rows of three holes.
pub const CANOPY: Bounds = (vec3(2.0, 2.4, -1.0), vec3(1.5, 0.0, 1.5));

#[derive(Default)]
pub struct Scene {
    pub groups: Vec<Group>,
    /// For each object, its triangles and what a ray that meets them runs.
    pub triangles: Vec<Vec<Triangle>>,
    pub hits: Vec<HitShader>,
}

/// Objects with one mesh and one pipeline.
pub struct Group {
    pub batch: Batch,
    pub cut_out: bool,
    /// The command that culling writes.
    pub draw: Buffer,
}

impl Scene {
    pub fn new(gpu: &Gpu, heap: &mut DescriptorHeap) -> Result<Self> {
        let filter = heap.add(gpu.linear_sampler()?)?;
        let tiles = heap.add(gpu.image(&tiles())?.sampled())?;
        let holes = heap.add(gpu.image(&holes())?.sampled())?;
        let materials = gpu.storage(&[
            Material::new(tiles, filter, Vec3::splat(0.8)),
            Material::new(tiles, filter, vec3(0.9, 0.08, 0.05)),
            Material::new(tiles, filter, vec3(0.05, 0.2, 0.9)),
            Material::new(holes, filter, vec3(0.1, 0.7, 0.1)),
        ])?;
        let first = unsafe { lit::address_of(&gpu.device, materials) };
        let [grey, red, blue, green] = std::array::from_fn(|index| first.at(index));

        let cube = Vec3::AXES.map(|axis| [face(axis), face(-axis)].concat()).concat();
        let boxes = [(GROUND, grey), (FAR_BOX, grey), (RED_BOX, red), (BLUE_BOX, blue)];
        let mut scene = Self::default();
        scene.add(gpu, heap, &cube, &boxes, false)?;
        scene.add(gpu, heap, &face(Vec3::Y), &[(CANOPY, green)], true)?;
        Ok(scene)
    }

    fn add(
        &mut self,
        gpu: &Gpu,
        heap: &mut DescriptorHeap,
        vertices: &[Vertex],
        members: &[(Bounds, Address<Material>)],
        cut_out: bool,
    ) -> Result {
        let (mesh, mut objects) = (heap.add(gpu.storage(vertices)?)?, Vec::new());
        for &((center, extent), material) in members {
            let object = Object::new(center, extent, mesh, material);
            let place = |vertex: Vertex| (center + extent * Vec3::from(vertex.position)).into();
            self.triangles
                .push(vertices.as_chunks().0.iter().map(|corners| corners.map(place)).collect());
            self.hits.push(if cut_out {
                HitShader::Leaves(object)
            } else {
                HitShader::Solid(object)
            });
            objects.push(object);
        }
        let indices = gpu.storage(&vec![0_u32; objects.len()])?;
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::INDIRECT_BUFFER;
        let draw = gpu.buffer(usage, &[Draw::default()])?;
        let batch = Batch {
            objects: heap.add(gpu.storage(&objects)?)?,
            count: objects.len() as u32,
            vertices: vertices.len() as u32,
            survivors: heap.add(indices)?,
            visible: heap.add(indices)?,
            draw: heap.add(draw.typed())?,
        };
        self.groups.push(Group { batch, cut_out, draw });
        Ok(())
    }
}

/// The side of a cube that faces one way.
fn face(normal: Vec3) -> Vec<Vertex> {
    let across = vec3(normal.y, normal.z, normal.x);
    let corner = |uv: Vec2| {
        let flat = uv * 2.0 - 1.0;
        Vertex::new(normal + across * flat.x + normal.cross(across) * flat.y, normal, uv)
    };
    [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::ZERO, Vec2::ONE, Vec2::Y].map(corner).into()
}

fn tiles() -> Picture {
    Picture::from_fn(256, 256, |x, y| [if (x / 32 + y / 32) % 2 == 0 { 255 } else { 235 }; 3])
}

fn holes() -> Picture {
    let mut picture = Picture::from_fn(96, 96, |_, _| [255; 3]);
    for (at, pixel) in picture.pixels.iter_mut().enumerate() {
        let in_cell = vec2((at % 32) as f32, (at / 96 % 32) as f32);
        pixel[3] = ((in_cell.distance(Vec2::splat(15.5)) - 10.0) * 128.0) as u8;
    }
    picture
}
