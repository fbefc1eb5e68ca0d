//! No text and no message ends the server.

use crate::client::{Client, KERNEL};
use lsp_server::ErrorCode;
use serde_json::{Value, json};
use std::io::Write;

const METHODS: [&str; 12] = [
    "hover",
    "completion",
    "signatureHelp",
    "definition",
    "references",
    "documentHighlight",
    "prepareRename",
    "documentSymbol",
    "semanticTokens/full",
    "foldingRange",
    "inlayHint",
    "codeAction",
];

const BUSY: &str = r#"#ifndef GUARD
#define GUARD
#include "a.hlsl" // é🙂
#define JOIN(a, b) a##b \
    + 1
namespace n { template<typename T, int N = 2> struct Box { T v[N]; T operator[](int i) { return v[i]; } }; }
enum class Mode : uint { A, B = 'b' }; /* é */
[[vk::binding(1)]] cbuffer C { row_major float2x2 m; float xy : packoffset(c3.y); }
[numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
#if 0
    printf("%d \" é", 1);
#elif defined(GUARD)
    n::Box<float> b; for (;;) switch (id.x) { case 1: b.v[0] = m._11 > 0 ? JOIN(x, y) : 1.e3f; }
#endif
}
#endif"#;

fn framed(body: &str) -> String {
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

#[test]
fn every_request_is_answered_wherever_the_text_is_cut() {
    let mut client = Client::new(&[]);
    for (count, (at, _)) in BUSY.char_indices().enumerate() {
        let rest = if count % 3 == 0 { &BUSY[at..] } else { "" };
        client.edit("a.hlsl", &format!("{}‸{rest}", &BUSY[..at]));
        for method in METHODS {
            client
                .try_ask(method, json!({}))
                .unwrap_or_else(|it| panic!("{method} at {at}: {}", it.message));
        }
    }
    assert_eq!(client.shown, [""; 0]);
}

#[test]
fn deep_and_empty_texts_are_served() {
    let mut client = Client::new(&[]);
    for piece in
        ["", "(", "{", "[", "#if 1\n", "namespace a {", "struct a {", "a.", "template<", "\0"]
    {
        client.edit("a.hlsl", &piece.repeat(3000));
        METHODS.iter().for_each(|method| _ = client.ask(method));
    }
    assert_eq!(client.shown, [""; 0]);
}

#[test]
fn wrong_messages_lose_only_themselves() {
    let mut client = Client::spawn(&[]);
    let code = |client: &mut Client, method: &str, params| {
        client.request(method, params).unwrap_err().code
    };
    assert_eq!(
        code(&mut client, "textDocument/hover", json!({})),
        ErrorCode::ServerNotInitialized as i32
    );
    client.initialize("utf-16");
    assert_eq!(code(&mut client, "no/such", Value::Null), ErrorCode::MethodNotFound as i32);
    assert_eq!(
        code(&mut client, "textDocument/hover", json!([1])),
        ErrorCode::InvalidParams as i32
    );
    for bytes in [
        framed("{ not json"),
        framed("[]"),
        framed(&"[".repeat(100_000)),
        "noise\r\n\r\n".into(),
        "Content-Length: 99999999999999\r\n\r\n".into(),
    ] {
        client.input.write_all(bytes.as_bytes()).unwrap();
    }
    for method in ["didOpen", "didChange", "didClose"] {
        client.notify(
            &format!("textDocument/{method}"),
            json!({ "textDocument": { "uri": "file:///" }, "contentChanges": 1 }),
        );
    }
    client.edit("a.hlsl", "static int ‸a;");
    assert!(client.hover().contains("int a"));
    client.place["position"] = json!({ "line": u64::MAX, "character": u64::MAX });
    assert_eq!(client.hover(), "");

    client.request("shutdown", Value::Null).unwrap();
    client.notify("exit", Value::Null);
    assert!(client.process.wait().unwrap().success());
}

#[test]
fn requests_that_are_cancelled_or_overtaken_are_dropped() {
    let functions: String =
        (0..5000).map(|at| format!("int f{at}(int a) {{ return a + {at}; }}\n")).collect();
    let mut client = Client::with(&format!("{functions}{KERNEL} {{}}"));
    let request = |id: u32| json!({ "id": id, "method": "textDocument/documentSymbol", "params": client.place });
    let change =
        json!({ "textDocument": client.place["textDocument"], "contentChanges": [{ "text": "" }] });
    // The first keeps the server busy while the others arrive.
    let busy = json!({ "id": 100, "method": "workspace/symbol", "params": { "query": "main" } });
    let cancel = json!({ "method": "$/cancelRequest", "params": { "id": 101 } });
    let messages = [
        busy,
        request(101),
        request(102),
        cancel,
        json!({ "method": "textDocument/didChange", "params": change }),
    ];
    client.input.write_all(messages.map(|it| framed(&it.to_string())).concat().as_bytes()).unwrap();
    client.response().unwrap();
    let codes = [(); 2].map(|()| client.response().unwrap_err().code);
    assert_eq!(codes, [ErrorCode::RequestCanceled as i32, ErrorCode::ContentModified as i32]);
}
