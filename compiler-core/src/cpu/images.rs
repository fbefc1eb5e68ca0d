//! The operations on textures and texel buffers.
//!
//! Invariant: a texture is a buffer with a shape, so its texels race and are atomic as any memory is.

use super::arithmetic::{Math, scalar_primop};
use super::cubes;
use super::faults::Kind;
use super::group::Machine;
use super::lanes::{Cell, Column};
use super::memory::Place;
use super::pointers::{Object, texel_pointer};
use super::registers::Operands;
use super::sampling::{Sampler, Shape, footprint};
use crate::ir::{Image, ImageOp, ImageParts as Parts};
use crate::ops::ScalarType::{F32, F64};
use crate::ops::{Dimension, Primop, fold};

/// One thread's image instruction.
struct Request<'a> {
    image: Image,
    parts: Parts,
    values: &'a Operands<'a>,
    thread: usize,
    object: Object,
    shape: Shape,
    channels: u64,
}

fn axes(image: Image) -> usize {
    match image.dimension {
        Dimension::D1 | Dimension::Buffer => 1,
        Dimension::D3 => 3,
        _ => 2,
    }
}

impl Request<'_> {
    fn bits(&self, part: Parts, at: usize) -> Option<u64> {
        let columns = self.parts.has(part).then(|| &self.values[self.parts.position(part)])?;
        Some(columns.get(at)?.bits.at(self.thread))
    }

    fn integer(&self, part: Parts, at: usize) -> i64 {
        (self.bits(part, at).unwrap_or(0) as i32).into()
    }

    fn float(&self, part: Parts, at: usize) -> Option<f64> {
        self.bits(part, at).map(|bits| fold::to_f64(F32, bits))
    }

    /// The texel that integer coordinates name.
    fn index(&self) -> Option<u64> {
        let along =
            |axis| self.integer(Parts::COORDINATE, axis) + self.integer(Parts::OFFSET, axis);
        let position = [0, 1, 2].map(|axis| if axis < axes(self.image) { along(axis) } else { 0 });
        let layer = self.integer(Parts::COORDINATE, axes(self.image));
        let texel = self.shape.index(position, layer, self.integer(Parts::LOD, 0))?;
        let sample = u32::try_from(self.integer(Parts::SAMPLE, 0))
            .ok()
            .filter(|&it| it < self.shape.samples)?;
        Some(texel * u64::from(self.shape.samples) + u64::from(sample))
    }

    fn place(&self, index: u64, channel: u64) -> Place {
        let (scalar, thread) = (self.image.scalar, self.thread);
        let offset = (index * self.channels + channel) as usize * scalar.size() as usize;
        Place { object: self.object, offset, scalar, thread }
    }

    fn size(&self, at: usize) -> u32 {
        match u32::try_from(self.integer(Parts::LOD, 0)).ok().filter(|&mip| mip < self.shape.mips) {
            Some(mip) if at < axes(self.image) => self.shape.size_at(mip)[at],
            Some(_) if self.image.dimension == Dimension::Cube => self.shape.layers / 6,
            Some(_) => self.shape.layers,
            None => 0,
        }
    }

    fn coordinates(&self) -> [f64; 3] {
        [0, 1, 2].map(|axis| self.float(Parts::COORDINATE, axis).unwrap_or(0.0))
    }

    /// The level that `gradients`, those of the coordinates along x and y, ask for.
    fn derived_lod(&self, gradients: &[Vec<Column>]) -> f64 {
        let squared = |gradient: &Vec<Column>| {
            let mut slope = [0, 1, 2].map(|axis| {
                gradient.get(axis).map_or(0.0, |it| fold::to_f64(F32, it.bits.at(self.thread)))
            });
            if self.image.dimension == Dimension::Cube {
                slope = cubes::slope(self.coordinates(), slope);
            }
            let texels =
                (0..axes(self.image)).map(|axis| slope[axis] * f64::from(self.shape.size[axis]));
            texels.map(|it| it * it).sum()
        };
        let longest: f64 = gradients.iter().map(squared).fold(0.0, f64::max);
        f64::from_bits(scalar_primop(Primop::Log2, F64, F64, &[longest.to_bits()])) / 2.0
    }

    fn lod(&self, sampler: Sampler, gradients: &[Vec<Column>]) -> f64 {
        let lod = self.float(Parts::LOD, 0).unwrap_or_else(|| self.derived_lod(gradients))
            + self.float(Parts::BIAS, 0).unwrap_or(0.0);
        sampler.adjusted(lod).max(self.float(Parts::MIN_LOD, 0).unwrap_or(0.0))
    }

    /// The coordinate `at`, as one of `count` layers or cubes.
    fn layer(&self, at: usize, count: u32) -> i64 {
        let layer = self.float(Parts::COORDINATE, at).unwrap_or(0.0).round_ties_even() as i64;
        layer.min(i64::from(count) - 1).max(0)
    }

    /// The texel at a corner of the box around the coordinates, which has a bit for each axis, and its weight.
    fn corner(
        &self,
        sampler: Sampler,
        mip: u32,
        corner: usize,
        blends: bool,
    ) -> (Option<u64>, f64) {
        let (mut position, mut weight, size) = ([0; 3], 1.0, self.shape.size_at(mip));
        let on_cube =
            (self.image.dimension == Dimension::Cube).then(|| cubes::project(self.coordinates()));
        let coordinates = on_cube.map_or(self.coordinates(), |(_, [s, t])| [s, t, 0.0]);
        for axis in 0..axes(self.image) {
            let ((first, part), step) =
                (footprint(coordinates[axis], size[axis], blends), corner >> axis & 1);
            position[axis] = first + step as i64 + self.integer(Parts::OFFSET, axis);
            weight *= if step == 1 { part } else { 1.0 - part };
        }
        let (position, layer) = match on_cube {
            Some((face, _)) => {
                let nearest = |at: i64| if blends { at } else { at.min(i64::from(size[0]) - 1) };
                let (face, [x, y]) =
                    cubes::across_edge(face, [position[0], position[1]].map(nearest), size[0]);
                ([x, y, 0], 6 * self.layer(3, self.shape.layers / 6) + face as i64)
            }
            None => (
                [0, 1, 2].map(|axis| sampler.wrap(position[axis], size[axis])),
                self.layer(axes(self.image), self.shape.layers),
            ),
        };
        (self.shape.index(position, layer, mip.into()), weight)
    }
}

impl Machine<'_, '_> {
    pub(super) fn on_image(
        &mut self,
        (op, parts): (ImageOp, Parts),
        image: Image,
        width: usize,
        values: &Operands,
        threads: &[usize],
    ) -> Vec<Column> {
        if op == ImageOp::Store {
            values[parts.position(Parts::COORDINATE)]
                .iter()
                .for_each(|it| self.require_set(it, threads, "indexes with"));
        }
        let (gradients, operands) = (
            self.gradients(op, parts, values, threads),
            Vec::from_iter(values.iter().copied().flatten()),
        );
        let mut results = vec![vec![Cell::default(); self.count]; width];
        // Every texel is resident, so the code that comes first stays zero.
        let first = usize::from(parts.has(Parts::SPARSE));
        self.clock.start_event(self.site, self.stack);
        for &thread in &*self.scheduled(threads) {
            let Some(request) = self.request(image, parts, values, thread) else { continue };
            let bits = self.perform(op, &request, &gradients);
            results[first..]
                .iter_mut()
                .zip(bits)
                .for_each(|(column, bits)| column[thread] = bits.into());
        }
        let column = |cells: Vec<Cell>| {
            Column::of(Column::gather(threads, self.count, |it| cells[it]).bits, &operands)
        };
        results.into_iter().map(column).collect()
    }

    fn gradients(
        &self,
        op: ImageOp,
        parts: Parts,
        values: &Operands,
        threads: &[usize],
    ) -> Vec<Vec<Column>> {
        if parts.has(Parts::GRAD) {
            return values[parts.position(Parts::GRAD)..][..2]
                .iter()
                .map(|it| it.to_vec())
                .collect();
        } else if !matches!(op, ImageOp::Sample | ImageOp::QueryLod) || parts.has(Parts::LOD) {
            return Vec::new();
        }
        let coordinates = &values[parts.position(Parts::COORDINATE)];
        let along =
            |op| coordinates.iter().map(|it| self.derivative(op, Math(F32), it, threads)).collect();
        [Primop::Ddx, Primop::Ddy].map(along).into()
    }

    fn request<'v>(
        &mut self,
        image: Image,
        parts: Parts,
        values: &'v Operands<'v>,
        thread: usize,
    ) -> Option<Request<'v>> {
        let object = self.bound_to(values[0][0].bits.at(thread), false);
        let (Object::Buffer(index) | Object::ReadOnly(index)) = object else { return None };
        let buffer = &self.buffers[index];
        let numbers = buffer.bytes.len() as u64 / u64::from(image.scalar.size());
        let shape =
            buffer.shape.filter(|it| it.size.iter().all(|&side| side > 0) && it.mips <= u32::BITS);
        let texels =
            shape.map_or(0, |it| it.texels_before(it.mips).saturating_mul(it.samples.into()));
        match (shape, numbers.checked_div(texels)) {
            (Some(shape), Some(channels @ 1..=4)) if channels * texels == numbers => {
                Some(Request { image, parts, values, thread, object, shape, channels })
            }
            _ => {
                self.report(Kind::Unbound, |it| {
                    let name = it.buffers[index].name;
                    it.fault(format!("`{name}` has {numbers} numbers, which is not 1 to 4 for each of its {texels} texels"))
                });
                None
            }
        }
    }

    fn perform(&mut self, op: ImageOp, request: &Request, gradients: &[Vec<Column>]) -> [u64; 4] {
        match op {
            ImageOp::Load => {
                request.index().map_or([0; 4], |index| self.texel(request, Some(index)))
            }
            ImageOp::Store => self.store_texel(request),
            ImageOp::Pointer => texel_pointer(request.index().map(|index| request.place(index, 0))),
            ImageOp::QuerySize => [0, 1, 2, 3].map(|at| request.size(at).into()),
            ImageOp::Sample => self.sample(request, gradients),
            ImageOp::Gather => self.gather(request),
            ImageOp::QueryLod => {
                let sampler = self.sampler(request);
                let lod = request.derived_lod(gradients) + f64::from(sampler.lod_bias);
                let [(level, _), (_, part)] =
                    sampler.levels(request.lod(sampler, gradients), request.shape.mips);
                [f64::from(level) + part, lod, 0.0, 0.0].map(|it| fold::from_f64(F32, it))
            }
            ImageOp::QueryLevels => [request.shape.mips.into(); 4],
            ImageOp::QuerySamples => [request.shape.samples.into(); 4],
        }
    }

    /// Without an index it is the border. A channel that the texture lacks is 0, but alpha is 1.
    fn texel(&mut self, request: &Request, index: Option<u64>) -> [u64; 4] {
        [0, 1, 2, 3].map(|channel| match index {
            _ if channel >= request.channels => {
                fold::from_f64(request.image.scalar, (channel / 3) as f64)
            }
            None => 0,
            Some(index) => self.get(request.place(index, channel), true).bits,
        })
    }

    fn store_texel(&mut self, request: &Request) -> [u64; 4] {
        let texel = &request.values[request.parts.position(Parts::TEXEL)];
        if let Some(index) = request.index() {
            for (channel, column) in (0..request.channels).zip(*texel) {
                self.put(request.place(index, channel), column.at(request.thread));
            }
        }
        [0; 4]
    }

    /// A combined image has a sampler of its own name.
    fn sampler(&mut self, request: &Request) -> Sampler {
        let handle =
            request.bits(Parts::SAMPLER, 0).unwrap_or(request.values[0][0].bits.at(request.thread));
        let name = self.name_of(handle, false);
        let found = self.dispatch.samplers.iter().find(|it| it.0 == name).map(|it| it.1);
        found.unwrap_or_else(|| {
            self.report(Kind::Unbound, |it| it.fault(format!("no sampler was given for `{name}`")));
            Sampler::NEAREST
        })
    }

    /// The same, or 1 or 0 as the reference passes.
    fn compared(&mut self, request: &Request, sampler: Sampler, index: Option<u64>) -> [u64; 4] {
        let texel = self.texel(request, index);
        let passes =
            |reference: f64| (sampler.compare)(reference as f32, f32::from_bits(texel[0] as u32));
        request
            .float(Parts::REFERENCE, 0)
            .map_or(texel, |it| [fold::from_f64(F32, u8::from(passes(it)).into()); 4])
    }

    fn sample(&mut self, request: &Request, gradients: &[Vec<Column>]) -> [u64; 4] {
        let (sampler, scalar, mut sum) = (self.sampler(request), request.image.scalar, [0.0; 4]);
        let lod = request.lod(sampler, gradients);
        for (mip, share) in sampler.levels(lod, request.shape.mips) {
            for corner in 0..1 << axes(request.image) {
                let (index, weight) = request.corner(sampler, mip, corner, sampler.blends_at(lod));
                if share * weight > 0.0 {
                    let texel = self.compared(request, sampler, index);
                    sum.iter_mut().zip(texel).for_each(|(sum, bits)| {
                        *sum += share * weight * fold::to_f64(scalar, bits)
                    });
                }
            }
        }
        sum.map(|it| fold::from_f64(scalar, it))
    }

    fn gather(&mut self, request: &Request) -> [u64; 4] {
        let (sampler, channel) =
            (self.sampler(request), request.integer(Parts::COMPONENT, 0) as usize % 4);
        [2, 3, 1, 0].map(|corner| {
            self.compared(request, sampler, request.corner(sampler, 0, corner, true).0)[channel]
        })
    }
}
