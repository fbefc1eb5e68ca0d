//! Lets a function keep its calls though it has outputs or uses statics, by passing those as values.
//!
//! ```text
//! f(p: *T), which uses @s    =>    root(t, s) { %v = t; @s = s; f(%v); return (result, *%v, *@s) }
//!                                  stub(p: *T) { (result, *p, *@s) = root(*p, *@s) }
//! ```
//!
//! Invariant: callers inline the stub and the root inlines the function, so each has its own copy of
//! a static. That is right only for pointers to locals, which nothing else can see during the call.

use crate::ir::{
    BlockId, Builder, Function, FunctionId, Member, Module, Op, Struct, Type, TypeId, Value,
};

/// Makes the stub and the root. The stub takes the place of `id`.
pub(super) fn wrap(module: &mut Module, id: FunctionId, statics: &[Value]) {
    let function = &mut module.functions[id.index()];
    function.is_root = false;
    let inner = Function { body: std::mem::take(&mut function.body), ..function.clone() };
    let (result, parameters) =
        (inner.result, inner.body.types(inner.body.block(BlockId::ENTRY).parameters));
    let root = Function { body: Default::default(), is_root: true, ..function.clone() };
    let [inner_id, root_id] = [0, 1].map(|offset| FunctionId::new(module.functions.len() + offset));
    let span = inner.span;
    module.functions.extend([inner, root]);

    let mut b = Builder::new(module);
    b.span = span;
    let arguments = b.start(&parameters);
    let inputs: Vec<_> = arguments.iter().chain(statics).map(|&it| contents(&mut b, it)).collect();
    let pointers: Vec<_> =
        arguments.iter().chain(statics).copied().filter(|&it| is_pointer(&b, it)).collect();
    let returned = (result != TypeId::VOID).then_some(result);
    let types = pointers.iter().map(|&it| b.pointee(it)).chain(returned);
    let members =
        types.map(|ty| Member { name: String::new(), ty, decorations: Vec::new() }).collect();
    let outputs = b.module.types.add_struct(Struct { name: "Outputs".to_owned(), members });
    b.module.functions[root_id.index()].result = outputs;
    let input_types: Vec<_> = inputs.iter().map(|&it| b.ty(it)).collect();
    let all = b.op(Op::Call(root_id), outputs, &inputs);
    for (position, &pointer) in pointers.iter().enumerate() {
        let value = b.extract(all, position as u32);
        b.store(pointer, value);
    }
    let value = returned.map(|_| b.extract(all, pointers.len() as u32));
    b.terminate(Op::Return, value.as_slice());
    b.module.functions[id.index()].body = b.finish();

    b.span = span;
    let inputs = b.start(&input_types);
    write_root(&mut b, &inputs, (inner_id, &parameters), statics, outputs);
    b.module.functions[root_id.index()].body = b.finish();
}

fn write_root(
    b: &mut Builder,
    inputs: &[Value],
    (inner, parameters): (FunctionId, &[TypeId]),
    statics: &[Value],
    outputs: TypeId,
) {
    let mut arguments = inputs[..parameters.len()].to_vec();
    for (argument, &ty) in arguments.iter_mut().zip(parameters) {
        if let Type::Pointer(pointee) = b.module.types.get(ty) {
            let variable = b.variable(pointee);
            b.store(variable, std::mem::replace(argument, variable));
        }
    }
    statics
        .iter()
        .zip(&inputs[parameters.len()..])
        .for_each(|(&pointer, &value)| b.store(pointer, value));
    let result = b.module.functions[inner.index()].result;
    let value = b.op(Op::Call(inner), result, &arguments);
    let pointers: Vec<_> =
        arguments.iter().chain(statics).copied().filter(|&it| is_pointer(b, it)).collect();
    let mut parts: Vec<_> = pointers.into_iter().map(|pointer| b.load(pointer)).collect();
    parts.extend((result != TypeId::VOID).then_some(value));
    let all = b.construct(outputs, &parts);
    b.terminate(Op::Return, &[all]);
}

fn is_pointer(b: &Builder, value: Value) -> bool {
    matches!(b.module.types.get(b.ty(value)), Type::Pointer(_))
}

fn contents(b: &mut Builder, value: Value) -> Value {
    if is_pointer(b, value) { b.load(value) } else { value }
}
