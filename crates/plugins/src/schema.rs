//! Checking a call's input against its capability's `inputSchema`.

use boon::{
    CompileError, Compiler, Draft, ErrorKind, InstanceToken, SchemaIndex, Schemas, SchemeUrlLoader,
    ValidationError,
};
use serde_json::{Value, json};

const ADDRESS: &str = "plugin:///inputSchema";
/// Every schema is sent before every turn, so one must not crowd out the rest.
const SCHEMA_BYTES: usize = 256 * 1024;
const SHOWN_MISTAKES: usize = 5;
const MISTAKE_CHARS: usize = 300;

pub struct InputSchema {
    schemas: Schemas,
    root: SchemaIndex,
    /// Patterns that use look-around or back-references, which the validator cannot run.
    pub unchecked_patterns: Vec<String>,
}

impl InputSchema {
    /// A schema that names no draft is read as 2020-12 or, failing that, as draft 7.
    pub fn compile(schema: &Value) -> Result<Self, String> {
        if !schema.is_object() {
            return Err("it must be an object".into());
        }
        if schema.to_string().len() > SCHEMA_BYTES {
            return Err(format!(
                "it is larger than the limit of {} KiB",
                SCHEMA_BYTES / 1024
            ));
        }
        let (mut schema, mut unchecked_patterns) = (schema.clone(), Vec::new());
        drop_foreign_patterns(&mut schema, &mut unchecked_patterns);
        let (schemas, root) = compile(&schema, Draft::V2020_12)
            .or_else(|mistake| compile(&schema, Draft::V7).map_err(|_| mistake))?;
        Ok(Self {
            schemas,
            root,
            unchecked_patterns,
        })
    }

    /// The error names each field that is wrong.
    pub fn check(&self, input: &Value) -> Result<(), String> {
        let checked = self.schemas.validate(input, self.root);
        checked.map_err(|error| explain(&error))
    }
}

fn compile(schema: &Value, draft: Draft) -> Result<(Schemas, SchemaIndex), String> {
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    // With no scheme registered, a `$ref` can reach neither a file nor the network.
    compiler.use_loader(Box::new(SchemeUrlLoader::new()));
    compiler.set_default_draft(draft);
    let root = match compiler.add_resource(ADDRESS, schema.clone()) {
        Ok(()) => compiler.compile(ADDRESS, &mut schemas),
        Err(error) => Err(error),
    };
    match root {
        Ok(root) => Ok((schemas, root)),
        Err(CompileError::ValidationError { src, .. }) => Err(explain(&src)),
        Err(CompileError::LoadUrlError { url, .. }) => Err(format!(
            "it refers to {url}, and no other schema is fetched"
        )),
        Err(other) => Err(format!("{other:#}")),
    }
}

fn drop_foreign_patterns(schema: &mut Value, dropped: &mut Vec<String>) {
    match schema {
        Value::Object(keywords) => {
            if let Some(Value::String(pattern)) = keywords.get("pattern")
                && compile(&json!({"pattern": pattern}), Draft::V2020_12).is_err()
            {
                dropped.push(pattern.clone());
                keywords.remove("pattern");
            }
            keywords
                .iter_mut()
                .filter(|(keyword, _)| !matches!(keyword.as_str(), "const" | "enum"))
                .for_each(|(_, inner)| drop_foreign_patterns(inner, dropped));
        }
        Value::Array(items) => items
            .iter_mut()
            .for_each(|item| drop_foreign_patterns(item, dropped)),
        _ => {}
    }
}

fn explain(error: &ValidationError) -> String {
    let (mut mistakes, mut unvisited) = (Vec::new(), vec![error]);
    while let Some(error) = unvisited.pop()
        && mistakes.len() < SHOWN_MISTAKES
    {
        unvisited.extend(error.causes.iter().rev());
        if error.causes.is_empty() {
            mistakes.push(String::from_iter(
                describe(error).chars().take(MISTAKE_CHARS),
            ));
        }
    }
    mistakes.dedup();
    mistakes.join("; ")
}

fn describe(error: &ValidationError) -> String {
    let mut field = String::new();
    for token in &error.instance_location.tokens {
        match token {
            InstanceToken::Prop(name) => field = member(&field, name),
            InstanceToken::Item(index) => field += &format!("[{index}]"),
        }
    }
    let each = |names: Vec<&str>, verdict: &str| {
        let phrase = |name: &&str| format!("\"{}\" {verdict}", member(&field, name));
        Vec::from_iter(names.iter().map(phrase)).join("; ")
    };
    match &error.kind {
        ErrorKind::Required { want } => each(want.clone(), "is required"),
        ErrorKind::AdditionalProperties { got } => {
            each(got.iter().map(|name| &**name).collect(), "is not allowed")
        }
        kind if field.is_empty() => kind.to_string(),
        kind => format!("\"{field}\": {kind}"),
    }
}

fn member(parent: &str, name: &str) -> String {
    match parent {
        "" => name.to_owned(),
        _ => format!("{parent}.{name}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(schema: Value, input: Value) -> Result<(), String> {
        InputSchema::compile(&schema).unwrap().check(&input)
    }

    #[test]
    fn a_mistake_names_its_field_at_any_depth() {
        let row = json!({"properties": {"n": {"type": "integer"}}, "required": ["n"], "additionalProperties": false});
        let schema = json!({"properties": {"rows": {"items": {"$ref": "#/$defs/row"}}}, "$defs": {"row": row}});
        for (rows, mistake) in [
            (json!([{"n": 1}, {}]), r#""rows[1].n" is required"#),
            (json!([{"n": 1, "m": 2}]), r#""rows[0].m" is not allowed"#),
            (
                json!([{"n": "1"}]),
                r#""rows[0].n": want integer, but got string"#,
            ),
        ] {
            assert_eq!(
                check(schema.clone(), json!({"rows": rows})),
                Err(mistake.into())
            );
        }
    }

    #[test]
    fn a_tuple_in_the_older_spelling_is_enforced() {
        let schema = json!({"items": [{"type": "string"}]});
        assert_eq!(check(schema.clone(), json!(["a"])), Ok(()));
        assert!(check(schema, json!([1])).is_err());
    }

    #[test]
    fn a_reference_to_another_document_is_refused_unread() {
        let file = concat!(
            "file://",
            env!("CARGO_MANIFEST_DIR"),
            "/sdk/manifest.schema.json"
        );
        let refusal = InputSchema::compile(&json!({"$ref": file})).err().unwrap();
        assert!(refusal.ends_with("no other schema is fetched"), "{refusal}");
    }

    #[test]
    fn a_pattern_with_look_ahead_is_reported_and_the_rest_is_still_checked() {
        let schema = InputSchema::compile(&json!({"pattern": "^(?!x)", "type": "string"})).unwrap();
        assert_eq!(schema.unchecked_patterns, ["^(?!x)"]);
        assert!(schema.check(&json!(1)).is_err());
    }
}
