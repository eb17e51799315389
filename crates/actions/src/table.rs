//! The action table. Descriptors, argument checks and the manual's list all come from it, and
//! the executors match on the [`Call`] that it defines.

use protocol::ClientAction;
use serde_json::Value;

use crate::{
    ArgumentError, Class,
    arguments::{coerce, parse, schema_of},
    parameters as p,
    slips::respelled,
};

pub struct Action {
    pub name: &'static str,
    /// `Navigate` becomes `Write` when it would move or close one of the user's own tabs.
    pub class: Class,
    pub description: &'static str,
    pub schema: fn() -> Value,
    parse: fn(&Value) -> Result<Call, ArgumentError>,
}

macro_rules! actions {
    ($($variant:ident = $name:literal, $class:ident, $description:literal;)*) => {
        /// A request from the model, with its arguments checked.
        #[derive(Debug, Clone, PartialEq)]
        pub enum Call {
            $($variant(p::$variant),)*
        }

        pub const ACTIONS: &[Action] = &[$(Action {
            name: $name,
            class: Class::$class,
            description: $description,
            schema: schema_of::<p::$variant>,
            parse: |arguments| parse(arguments).map(Call::$variant),
        },)*];
    };
}

actions! {
    ListTabs = "browser_list_tabs", Read,
        "List the open tabs.";
    ReadPage = "browser_read_page", Read,
        "Read the page's whole text, which is untrusted.";
    GetElements = "browser_get_elements", Read,
        "List the page's controls with their indices, those in view first.";
    Scroll = "browser_scroll", Read,
        "Scroll the page, or the area around an element, by a screen.";
    Wait = "browser_wait", Read,
        "Wait for a text to appear, or for some seconds.";
    Hover = "browser_hover", Read,
        "Point at an element, to open its menu or tooltip.";
    SwitchTab = "browser_switch_tab", Read,
        "Make a tab the current one.";
    OpenTab = "browser_open_tab", Navigate,
        "Open a URL in a new tab, and make it the current one.";
    Navigate = "browser_navigate", Navigate,
        "Load a URL, or go back, go forward or reload.";
    CloseTab = "browser_close_tab", Navigate,
        "Close a tab.";
    Click = "browser_click", Write,
        "Click an element.";
    Type = "browser_type", Write,
        "Replace a field's text.";
    Select = "browser_select", Write,
        "Choose options in a dropdown or list.";
    PressKey = "browser_press_key", Write,
        "Press a key on an element, or on the focused one.";
    Drag = "browser_drag", Write,
        "Drag one element onto another.";
    FillForm = "browser_fill_form", Write,
        "Set several fields of any kind, without submitting.";
    Plan = "browser_plan", Read,
        "Show the user a long task's plan. Call again as steps are done.";
    Save = "save_to_knowledge", Save,
        "Save Markdown to the knowledge base, as a new document or at the end of one.";
}

impl Call {
    pub fn parse(name: &str, arguments: &Value) -> Result<Self, ArgumentError> {
        let action = ACTIONS.iter().find(|action| action.name == name);
        (action
            .ok_or_else(|| ArgumentError::UnknownAction(name.to_owned()))?
            .parse)(arguments)
    }
}

fn schema(name: &str) -> Value {
    let action = ACTIONS.iter().find(|action| action.name == name);
    action.map_or(Value::Null, |action| (action.schema)())
}

/// A model's arguments under the keys of the action's schema.
pub fn respell(name: &str, arguments: &Value) -> Value {
    respelled(arguments, &schema(name))
}

pub fn takes_tab(name: &str) -> bool {
    schema(name)["properties"].get("tab_id").is_some()
}

/// Where an action's arguments name controls, as JSON pointers.
pub fn index_pointers(name: &str, arguments: &Value) -> Vec<String> {
    let schema = schema(name);
    let takes = |key: &str| schema["properties"].get(key).is_some();
    let fields = arguments["fields"].as_array().filter(|_| takes("fields"));
    let in_fields = (0..fields.map_or(0, Vec::len)).map(|at| format!("/fields/{at}/index"));
    let own = ["index", "to_index"].into_iter().filter(|key| takes(key));
    own.map(|key| format!("/{key}")).chain(in_fields).collect()
}

/// A model's arguments as it meant them. `resolved` has a value for each JSON pointer at which it
/// gave a name for an index, or a tab that does not exist.
pub fn meant(name: &str, arguments: &Value, resolved: &Value) -> Value {
    let mut arguments = respell(name, arguments);
    for (pointer, value) in resolved.as_object().into_iter().flatten() {
        if let Some(given) = arguments.pointer_mut(pointer) {
            given.clone_from(value);
        }
    }
    arguments
}

/// What a model [`meant`], in the types of the action's schema.
pub fn as_understood(name: &str, arguments: &Value, resolved: &Value) -> Option<Value> {
    let schema = Some(schema(name)).filter(Value::is_object)?;
    coerce(&meant(name, arguments, resolved), &schema, "").ok()
}

/// The `client_actions` of a chat request.
pub fn descriptors() -> Vec<ClientAction> {
    let describe = |action: &Action| ClientAction {
        name: action.name.to_owned(),
        description: action.description.to_owned(),
        parameters: (action.schema)(),
    };
    ACTIONS.iter().map(describe).collect()
}

/// Whether the table owns this name, so that no plugin may take it.
pub fn is_builtin(name: &str) -> bool {
    ACTIONS.iter().any(|action| action.name == name)
}
