//! Files that would take gigabytes are refused before they do, and messages stay short.

use serde_json::json;
use tracerline_level::Mesh;

use crate::support::*;

#[test]
fn json_that_would_take_gigabytes_is_refused_before_it_is_parsed() {
    let list = |key: &str, item: &str, count: usize| format!("\"{key}\": [{}{item}]", format!("{item},").repeat(count));
    for (key, item, count, said) in
        [("nodes", "{}", 10_000_000, "limit of 10000000 nodes"), ("n\\u006fdes", "{}", 8_000_000, "bytes of memory")]
    {
        let file = format!("{{\"asset\": {{\"version\": \"2.0\"}}, {}}}", list(key, item, count));
        let memory =
            allocation_counter::measure(|| assert_refused(Mesh::from_gltf(file.as_bytes(), |_| unreachable!()), said));
        assert!(memory.bytes_max < 10_000, "{key}: {}", memory.bytes_max);
    }
}

#[test]
fn a_message_quotes_only_the_ends_of_what_is_long() {
    let long = "k".repeat(100_000);
    for (key, value) in
        [("nodes", json!(long)), ("buffers", json!([{"uri": long}])), ("extensionsRequired", json!([long]))]
    {
        let mut file = sample_json("square.gltf");
        file[key] = value;
        let error = Mesh::from_gltf(file.to_string().as_bytes(), |_| Err(std::io::ErrorKind::NotFound.into()));
        assert!(error.unwrap_err().to_string().len() < 400, "{key}");
    }
    for text in [long.clone(), format!("v {long}"), format!("f {long}")] {
        assert!(Mesh::from_obj(text.as_bytes()).unwrap_err().to_string().len() < 400);
    }
}
