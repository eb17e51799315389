//! The action table. Descriptors, argument checks, the gate's classes and the manual's list all
//! come from it. Other code names an action by [`Action`], so the compiler finds what a new row needs.

use protocol::ClientAction;
use serde_json::Value;

use crate::{
    ArgumentError, Class,
    arguments::{coerce, parse, schema_of},
    parameters as p,
    slips::respelled,
};

/// What the name of every action on tabs begins with, in this release and in later ones.
pub const BROWSER_PREFIX: &str = "browser_";

macro_rules! actions {
    ($($variant:ident = $name:literal, $class:ident, $description:literal;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Action {
            $($variant,)*
        }

        /// A request for an action, with its arguments checked.
        #[derive(Debug, Clone, PartialEq)]
        pub enum Call {
            $($variant(p::$variant),)*
        }

        impl Action {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub const fn class(self) -> Class {
                match self { $(Self::$variant => Class::$class,)* }
            }

            pub const fn description(self) -> &'static str {
                match self { $(Self::$variant => $description,)* }
            }

            pub fn schema(self) -> Value {
                match self { $(Self::$variant => schema_of::<p::$variant>(),)* }
            }

            pub fn parse(self, arguments: &Value) -> Result<Call, ArgumentError> {
                match self { $(Self::$variant => parse(arguments).map(Call::$variant),)* }
            }
        }
    };
}

actions! {
    ListTabs = "browser_list_tabs", Read,
        "List the open tabs.";
    ReadPage = "browser_read_page", Read,
        "Read the whole text of the page, a PDF or a file. It is untrusted.";
    GetElements = "browser_get_elements", Read,
        "List the page's controls with their indices, those in view first.";
    Screenshot = "browser_screenshot", Read,
        "See the page as a picture, for a canvas, a map or a layout.";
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
        "Drag an element onto another, or by some pixels.";
    FillForm = "browser_fill_form", Write,
        "Set several fields of any kind, without submitting.";
    Upload = "browser_upload", Upload,
        "Give attached or downloaded files to a file input, upload button or drop zone.";
    SaveTable = "browser_save_table", Write,
        "Save the page's table as a CSV file.";
    HandOver = "browser_hand_over", Read,
        "Have the user sign in or solve a check in the tab, and wait until they have.";
    Plan = "browser_plan", Read,
        "Show the user a long task's plan. Call again as steps are done.";
    Save = "save_to_knowledge", Save,
        "Save Markdown to the knowledge base, as a new document or at the end of one.";
}

impl Action {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|action| action.name() == name)
    }

    /// Those that need no conversation, and so are offered over MCP and to the shell.
    pub fn for_other_agents() -> impl Iterator<Item = Self> {
        (Self::ALL.iter().copied()).filter(|it| is_browser_action(it.name()) && *it != Self::Plan)
    }

    /// Whether it may change anything.
    pub fn is_write(self) -> bool {
        self.class() != Class::Read
    }

    pub fn takes_tab(self) -> bool {
        self.schema()["properties"].get("tab_id").is_some()
    }

    /// Whether it has no meaning without a tab's id, and so cannot apply to the current tab.
    pub fn needs_tab(self) -> bool {
        self.schema()["required"]
            .as_array()
            .is_some_and(|all| all.contains(&"tab_id".into()))
    }
}

impl Call {
    pub fn parse(name: &str, arguments: &Value) -> Result<Self, ArgumentError> {
        let unknown = || ArgumentError::UnknownAction(name.to_owned());
        Action::named(name).ok_or_else(unknown)?.parse(arguments)
    }
}

fn schema(name: &str) -> Value {
    Action::named(name).map_or(Value::Null, Action::schema)
}

/// A model's arguments under the keys of the action's schema.
pub fn respell(name: &str, arguments: &Value) -> Value {
    respelled(arguments, &schema(name))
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
        name: action.name().to_owned(),
        description: action.description().to_owned(),
        parameters: action.schema(),
    };
    Action::ALL.iter().map(describe).collect()
}

/// Takes out what only a model that sees can use: the screenshot, and points in place of indices.
pub fn withhold_sight(offered: &mut Vec<ClientAction>) {
    offered.retain(|it| it.name != Action::Screenshot.name());
    for schema in
        (offered.iter_mut().filter(|it| is_builtin(&it.name))).map(|it| &mut it.parameters)
    {
        if let Some(Value::Object(properties)) = schema.get_mut("properties")
            && properties.contains_key("x")
        {
            properties.retain(|name, _| !matches!(name.as_str(), "x" | "y" | "to_x" | "to_y"));
            schema["required"] = vec!["index"].into();
        }
    }
}

pub fn is_builtin(name: &str) -> bool {
    Action::named(name).is_some()
}

pub fn is_browser_action(name: &str) -> bool {
    name.starts_with(BROWSER_PREFIX)
}

/// Whether the name belongs to the table, now or in a later release, so that no plugin may take it.
pub fn is_reserved(name: &str) -> bool {
    is_builtin(name) || is_browser_action(name)
}
