//! Reads the text that [`print`](super::print) writes, so that a pass is tested as text in, text out.
//!
//! Invariant: nothing is folded or merged. Values and labels may have any names, and an instruction
//! ends with its line. Bad text is a fault of the test, and panics.

mod declarations;

use super::*;
use crate::ops::{Dimension, ScalarType, fold};
use crate::source::Span;
use std::collections::BTreeMap;
use std::fmt::Debug;

pub(crate) fn parse(text: &str) -> Module {
    let mut parser = Parser { words: split(text), ..Parser::default() };
    parser.words.reverse();
    while let Some(word) = parser.words.pop() {
        match word {
            "struct" => parser.structure(),
            "global" => parser.global(),
            "mesh" => parser.mesh_output(),
            "function" | "root" | "entry" => parser.function(word),
            _ => assert_eq!(word, "\n"),
        }
    }
    parser.module
}

fn split(mut text: &str) -> Vec<&str> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "%@'#_.-".contains(letter);
    let mut words = Vec::new();
    while !text.is_empty() {
        let (word, rest) =
            text.split_at(text.find(|letter| !is_in_word(letter)).unwrap_or(text.len()).max(1));
        words.extend((word != " ").then_some(word));
        text = rest;
    }
    words
}

/// The one of `candidates` that prints as `name`.
fn named<T: Debug>(name: &str, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    candidates.into_iter().find(|candidate| format!("{candidate:?}").eq_ignore_ascii_case(name))
}

fn scalar(name: &str) -> Option<ScalarType> {
    named(name, (1..).step_by(4).map_while(|id| Some(TypeId(id).lanes()?.0)))
}

/// An operation that is written without brackets.
fn plain_operation(name: &str) -> Option<Op> {
    use {crate::ops::Binary::*, Op::*};
    let binary = [Add, Sub, Mul, Div, Rem, Shl, Shr, And, Or, Xor, Eq, Ne, Lt, Le, Gt, Ge];
    let others = [
        Select,
        Convert,
        Bitcast,
        Construct,
        ExtractDynamic,
        Variable,
        Access,
        Load,
        Store,
        Contents,
        Counter,
        BufferLength,
        NonUniform,
        Chosen,
        Changed,
        Repeat,
        FallThrough,
        Return,
        Unreachable,
    ];
    let unary = named(name, [crate::ops::Unary::Negate, crate::ops::Unary::Not]).map(Op::Unary);
    let primop = named(name, crate::ops::Primop::ALL).map(|&op| Op::Primop(op));
    unary.or(named(name, binary).map(Op::Binary)).or(named(name, others)).or(primop)
}

#[derive(Default)]
struct Parser<'t> {
    /// The last is the next.
    words: Vec<&'t str>,
    module: Module,
    body: Body,
    values: BTreeMap<&'t str, Value>,
    labels: BTreeMap<&'t str, Label>,
}

impl<'t> Parser<'t> {
    fn peek(&self) -> &'t str {
        self.words.last().copied().unwrap_or("\n")
    }

    fn next(&mut self) -> &'t str {
        self.words.pop().expect("more text")
    }

    fn eat(&mut self, word: &str) -> bool {
        self.words.pop_if(|next| *next == word).is_some()
    }

    fn expect(&mut self, word: &str) {
        assert_eq!(self.next(), word);
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::new();
        while !["\n", ")", "]", "{", "}", "|", "case"].contains(&self.peek())
            && (items.is_empty() || self.eat(","))
        {
            items.push(item(self));
        }
        items
    }

    fn bracketed<T>(&mut self, item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        self.expect("(");
        let items = self.list(item);
        self.expect(")");
        items
    }

    fn ty(&mut self) -> TypeId {
        let ty = match self.next() {
            "*" => Type::Pointer(self.ty()),
            "&" => Type::Address(self.ty()),
            "[" => {
                let array =
                    Type::Array(self.ty(), self.eat(";").then(|| self.next().parse().unwrap()));
                self.expect("]");
                array
            }
            "query" => Type::RayQuery,
            "sampler" => Type::Handle(Handle::Sampler),
            "scene" => Type::Handle(Handle::AccelerationStructure),
            "buffer" => Type::Handle(Handle::Buffer(self.bracketed(Self::ty)[0])),
            "image" => Type::Handle(Handle::Image(self.image())),
            name => match self
                .module
                .types
                .structs
                .iter()
                .position(|definition| definition.name == name)
            {
                Some(index) => Type::Struct(StructId::new(index)),
                None => {
                    let parts: Vec<&str> = name.split('x').collect();
                    let (scalar, size) =
                        (scalar(parts[0]).expect(name), |at: usize| parts[at].parse().unwrap());
                    match parts.len() {
                        1 => Type::Scalar(scalar),
                        2 => Type::Vector(scalar, size(1)),
                        _ => Type::Matrix(scalar, size(1), size(2)),
                    }
                }
            },
        };
        self.module.types.intern(ty)
    }

    fn image(&mut self) -> Image {
        use {Dimension::*, ImageClass::*};
        let words = self.bracketed(Self::next);
        Image {
            class: named(words[0], [Sampled, Combined, Storage, Subpass]).unwrap(),
            dimension: named(words[1], [D1, D2, D3, Cube, Buffer]).unwrap(),
            scalar: scalar(words[2]).unwrap(),
            arrayed: words.contains(&"arrayed"),
            multisampled: words.contains(&"multisampled"),
        }
    }

    fn value(&mut self) -> Value {
        let word = self.peek();
        let (ty, constant) = match word.as_bytes()[0] {
            b'%' => return *self.words.pop().and_then(|name| self.values.get(name)).expect(word),
            b'@' => {
                let global = self.global_named(word);
                let pointer = Type::Pointer(self.module.globals[global.index()].ty);
                (self.module.types.intern(pointer), Constant::Global(global))
            }
            b'"' => {
                self.next();
                (TypeId::U32, Constant::String(self.next().into()))
            }
            b'#' => (TypeId::U32, Constant::Literal(word[1..].parse().unwrap())),
            b'-' | b'0'..=b'9' if word.contains('.') => {
                (TypeId::F32, number(ScalarType::F32, word))
            }
            b'0'..=b'9' if word.ends_with('u') => (TypeId::U32, number(ScalarType::U32, word)),
            b'-' | b'0'..=b'9' => (TypeId::I32, number(ScalarType::I32, word)),
            _ if word == "true" || word == "false" => {
                (TypeId::BOOL, Constant::Scalar((word == "true") as u64))
            }
            _ => return self.typed_constant(),
        };
        self.next();
        self.module.constant(ty, constant)
    }

    fn typed_constant(&mut self) -> Value {
        let ty = self.ty();
        self.expect("(");
        let constant = match ty.lanes() {
            _ if self.eat("zero") => Constant::Zero,
            _ if self.eat("undefined") => Constant::Undefined,
            _ if self.eat("spec") => Constant::Spec(self.next().parse().unwrap()),
            Some((scalar, 1)) => number(scalar, self.next()),
            _ => Constant::Composite(self.list(Self::value)),
        };
        self.expect(")");
        self.module.constant(ty, constant)
    }

    fn definitions(&mut self, definition: Option<InstId>) -> Run {
        let start = self.body.values.len() as u32;
        let defined = self.list(|parser| {
            let name = parser.next();
            parser.expect(":");
            parser.values.insert(name, Value::new(parser.body.values.len()));
            let ty = parser.ty();
            parser.body.values.push(ValueInfo { ty, definition });
        });
        Run { start, count: defined.len() as u32 }
    }

    fn block(&mut self) -> BlockId {
        let (id, mut block) = (BlockId::new(self.body.blocks.len()), Block::default());
        self.body.blocks.push(Block::default());
        if self.eat("|") {
            block.parameters = self.definitions(None);
            self.expect("|");
        }
        self.expect("{");
        while !self.eat("}") {
            if !self.eat("\n") {
                block.insts.push(self.inst());
            }
        }
        self.body.blocks[id.index()] = block;
        id
    }

    fn inst(&mut self) -> InstId {
        let (arguments, results, flags) = Default::default();
        let mut inst = Inst { op: Op::Unreachable, arguments, results, span: Span::NONE, flags };
        let id = self.body.add_inst(inst);
        if self.peek().starts_with('%') {
            inst.results = self.definitions(Some(id));
            self.expect("=");
        }
        (inst.flags.precise, inst.flags.relaxed) = (self.eat("precise"), self.eat("relaxed"));
        let name = self.next();
        let details = if self.peek() == "(" { self.bracketed(Self::next) } else { Vec::new() };
        let arguments = self.list(Self::value);
        inst.arguments = self.body.add_operands(&arguments);
        inst.op = match details.first() {
            None => plain_operation(name).expect(name),
            Some(label) if label.starts_with('\'') => self.control(name, &details),
            Some(_) => self.operation(name, &details),
        };
        self.body.insts[id.index()] = inst;
        id
    }

    fn operation(&self, name: &str, details: &[&str]) -> Op {
        use {self::Atomic::*, ImageOp::*};
        let (first, number) = (details[0], |at: usize| details[at].parse::<u32>().unwrap());
        match name {
            "Terminate" => {
                use Ending::*;
                Op::Terminate(
                    named(first, [Discard, IgnoreHit, AcceptHit, DispatchMesh]).expect(first),
                )
            }
            "Barrier" => {
                let [waits, resources, groupshared, device_wide] =
                    super::print::BARRIER_FLAGS.map(|flag| details.contains(&flag));
                Op::Barrier(Barrier { waits, resources, groupshared, device_wide })
            }
            "Attribute" => {
                use self::Attribute::*;
                Op::Attribute(named(first, [AtVertex, Centroid, Sample, Offset]).expect(first))
            }
            "Qualify" => {
                Op::Qualify(named(first, [Qualifier::Coherent, Qualifier::Volatile]).expect(first))
            }
            "Report" => Op::Report(number(0)),
            "Element" => Op::Element(number(0) as u8, number(1) as u8),
            "Blend" => Op::Blend([0, 1, 2, 3].map(|at| number(at) as u8)),
            "Extract" => Op::Extract(number(0)),
            "Insert" => Op::Insert(number(0)),
            "Note" => Op::Note(number(0)),
            "Shuffle" => Op::Shuffle([0, 1, 2, 3].map(|at| number(at) as u8)),
            "Resource" => Op::Resource(self.global_named(first)),
            "Atomic" => Op::Atomic(
                named(first, [Add, Sub, Min, Max, And, Or, Xor, Exchange, CompareExchange])
                    .expect(first),
            ),
            "Image" => {
                let all = [
                    Sample,
                    Gather,
                    Load,
                    Store,
                    Pointer,
                    QueryLod,
                    QuerySize,
                    QueryLevels,
                    QuerySamples,
                ];
                Op::Image(named(first, all).expect(first), ImageParts(number(1) as u16))
            }
            _ => {
                assert_eq!(name, "Call");
                let callee =
                    self.module.functions.iter().position(|function| function.name == first[1..]);
                Op::Call(FunctionId::new(callee.expect(first)))
            }
        }
    }

    fn control(&mut self, name: &str, details: &[&'t str]) -> Op {
        let label = *self.labels.entry(details[0]).or_insert_with(|| self.body.add_label());
        let hint = details
            .get(1)
            .map_or(Hint::None, |hint| named(hint, [Hint::Flatten, Hint::Keep]).unwrap());
        match name {
            "Exit" => Op::Exit(label),
            "Continue" => Op::Continue(label),
            "If" => Op::If(label, self.block(), self.block(), hint),
            "Loop" => Op::Loop(label, self.block(), self.block(), hint),
            "Scope" => Op::Scope(label, self.block()),
            _ => {
                assert_eq!(name, "Switch");
                let mut cases = Vec::new();
                while self.eat("case") {
                    let words = self.bracketed(Self::next);
                    let values = words.iter().filter_map(|word| word.parse().ok()).collect();
                    cases.push(Case {
                        values,
                        is_default: words.contains(&"default"),
                        block: self.block(),
                    });
                }
                self.body.switches.push(cases);
                Op::Switch(label, SwitchId::new(self.body.switches.len() - 1), hint)
            }
        }
    }
}

fn number(scalar: ScalarType, word: &str) -> Constant {
    Constant::Scalar(match scalar.is_float() {
        true => fold::from_f64(scalar, word.parse().expect(word)),
        false => {
            word.trim_end_matches('u').parse::<i128>().expect(word) as u64 & fold::mask(scalar)
        }
    })
}
