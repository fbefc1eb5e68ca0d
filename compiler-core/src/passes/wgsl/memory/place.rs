//! Loads and stores a value part by part, where its memory has another type.
//!
//! Invariant: the code grows with the depth of a type, not with the length of its arrays.

use crate::ir::{Builder, Hint, Op, Type, TypeId, Types, Value};
use crate::ops::Binary;

/// An array of more scalars than this is copied in a loop.
const UNROLLED_SCALARS: u64 = 64;

/// Where a value of some type is kept.
pub(super) trait Place: Sized {
    fn ty(&self) -> TypeId;
    fn part(&self, b: &mut Builder, index: Value) -> Self;
    /// For an atomic operation.
    fn pointer(&self, b: &mut Builder) -> Option<Value>;
    /// These two give `None` if the parts must be taken one by one.
    fn load_at_once(&self, b: &mut Builder) -> Option<Value>;
    fn store_at_once(&self, b: &mut Builder, value: Value) -> Option<()>;

    fn load(&self, b: &mut Builder) -> Value {
        if let Some(value) = self.load_at_once(b) {
            return value;
        }
        let count = b.module.types.part_count(self.ty()).unwrap_or(0);
        if is_long(&b.module.types, self.ty()) {
            let copy = b.variable(self.ty());
            repeat(b, count, &mut |b, index| {
                let (element, target) = (self.part(b, index).load(b), b.access(copy, index));
                b.store(target, element);
            });
            return b.load(copy);
        }
        let part = |index| {
            let index = b.u32(index);
            self.part(b, index).load(b)
        };
        let parts: Vec<_> = (0..count).map(part).collect();
        b.construct(self.ty(), &parts)
    }

    fn store(&self, b: &mut Builder, value: Value) {
        if b.is_undefined(value) || self.store_at_once(b, value).is_some() {
            return;
        }
        let count = b.module.types.part_count(self.ty()).unwrap_or(0);
        if is_long(&b.module.types, self.ty()) {
            let copy = b.variable(self.ty());
            b.store(copy, value);
            return repeat(b, count, &mut |b, index| {
                let source = b.access(copy, index);
                let element = b.load(source);
                self.part(b, index).store(b, element);
            });
        }
        for index in 0..count {
            let (part, index) = (b.extract(value, index), b.u32(index));
            self.part(b, index).store(b, part);
        }
    }
}

fn is_long(types: &Types, ty: TypeId) -> bool {
    matches!(types.get(ty), Type::Array(..)) && scalar_count(types, ty) > UNROLLED_SCALARS
}

fn scalar_count(types: &Types, ty: TypeId) -> u64 {
    match (types.get(ty), types.part_count(ty)) {
        (Type::Struct(id), _) => types.structs[id.index()]
            .members
            .iter()
            .map(|it| scalar_count(types, it.ty))
            .sum::<u64>()
            .max(1),
        (_, Some(count)) => u64::from(count) * scalar_count(types, types.part(ty, 0)),
        (_, None) => 1,
    }
}

/// Runs `body` for each index below `count`, which is not zero.
fn repeat(b: &mut Builder, count: u32, body: &mut dyn FnMut(&mut Builder, Value)) {
    let label = b.label();
    let index = b.open(&[TypeId::U32])[0];
    body(b, index);
    let is_last = b.index_is(index, count - 1);
    b.when(is_last, &mut |b| b.terminate(Op::Exit(label), &[]));
    let next = b.with_number(Binary::Add, index, 1);
    b.terminate(Op::Continue(label), &[next]);
    let main = b.close();
    let next = b.open(&[TypeId::U32]);
    b.terminate(Op::Repeat, &next);
    let (continuing, zero) = (b.close(), b.u32(0));
    b.control(Op::Loop(label, main, continuing, Hint::None), &[zero], &[]);
}
