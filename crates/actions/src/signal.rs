//! Names the risks of an operation.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use serde::{Deserialize, Serialize};

use crate::{
    Class, Field, Host, Operation, PageToolCall, Place, Preferences, Provenance, Secret, Target,
    dialog::Acceptance,
    encodings::embedded_hosts,
    file::Origin,
    fragments::Outgoing,
    provenance::leaves,
    secret,
    vocabulary::{
        is_destructive, is_destructive_choice, is_payment, is_removal, is_sensitive, is_submission,
        is_submission_by_link,
    },
};

/// Each costs a search of all that was read. A URL that holds more always asks.
const MAX_EMBEDDED_HOSTS: usize = 16;

/// A reason to ask even in Auto mode.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Signal {
    Password,
    Payment,
    Submit,
    Destructive,
    /// It says yes to a native dialog.
    Dialog,
    SensitiveHost,
    /// The URL or text holds something that was read on another site.
    CarriedText {
        from: Host,
    },
    /// It holds something that was read on some site before the conversation was reopened.
    EarlierText,
    /// It holds something from an attached file, a plugin or one of the station's own tools.
    PrivateText,
    /// The URL or text holds a long blob, which could be carried text in disguise.
    OpaqueData,
    /// Strict is on, and the conversation has not been to the destination.
    NewSite,
}

/// What an operation does in one place.
pub(crate) struct Concern {
    pub class: Class,
    pub place: Option<Place>,
    pub signals: Vec<Signal>,
}

struct Survey<'a> {
    class: Class,
    preferences: &'a Preferences,
    provenance: &'a Provenance,
    found: BTreeMap<Option<Place>, (Class, BTreeSet<Signal>)>,
}

/// Every place that the operation touches. There is always at least one.
pub(crate) fn concerns(
    operation: &Operation,
    preferences: &Preferences,
    provenance: &Provenance,
) -> Vec<Concern> {
    let mut survey = Survey {
        class: operation.class(),
        preferences,
        provenance,
        found: BTreeMap::new(),
    };
    survey.operation(operation);
    if let (Some(acceptance), [target]) = (operation.acceptance(), operation.targets().as_slice()) {
        survey.acceptance(target, acceptance);
    }
    if survey.found.is_empty() {
        survey.note(None, Class::Write, []);
    }
    let concern = |(place, (class, signals))| Concern {
        class,
        place,
        signals: Vec::from_iter(signals),
    };
    survey.found.into_iter().map(concern).collect()
}

impl Survey<'_> {
    fn operation(&mut self, operation: &Operation) {
        match operation {
            Operation::Click { target, .. } => self.activation(target),
            Operation::Type {
                target,
                text,
                press_enter,
            } => {
                self.entry(target, text);
                if *press_enter {
                    self.submission(target);
                }
            }
            Operation::Select {
                target, options, ..
            } => self.choice(target, &options.join("\n")),
            Operation::PressKey { target, key, .. } => match key.name() {
                // With no control in focus, a page's own Enter shortcut may be what sends.
                "Enter" if target.facts.field || target.role == "document" => {
                    self.submission(target);
                }
                "Enter" | " " => self.activation(target),
                "Delete" | "Backspace" if !target.facts.field => {
                    self.control(target, Some(Signal::Destructive));
                }
                _ => self.control(target, None),
            },
            Operation::Drag { target, to } => {
                self.control(target, None);
                // What is dragged may take its text along.
                let from = target.host.clone();
                self.control(
                    to,
                    (from != to.host).then_some(Signal::CarriedText { from }),
                );
            }
            Operation::Upload { target, files } => {
                let carried = files.iter().filter_map(|file| match &file.origin {
                    Origin::Site(from) if *from != target.host => {
                        Some(Signal::CarriedText { from: from.clone() })
                    }
                    _ => None,
                });
                self.control(target, carried);
            }
            Operation::SaveTable { host, next, .. } => {
                self.note(Some(Place::Site(host.clone())), self.class, []);
                next.iter().for_each(|next| self.activation(next));
            }
            Operation::FillForm { fields } => {
                for field in fields {
                    match field.target.takes_text() {
                        true => self.entry(&field.target, &field.value),
                        false => self.choice(&field.target, &field.value),
                    }
                }
                self.spread_over(fields);
            }
            Operation::OpenTab { url } | Operation::Navigate { url, .. } => self.navigation(url),
            Operation::Traverse { .. } | Operation::CloseTab { .. } | Operation::Save { .. } => {
                self.note(operation.host().map(Place::Site), self.class, []);
            }
            Operation::Capability(call) => {
                let carried = self.carried_in(&call.input, None);
                self.note(
                    Some(Place::Capability(call.name.clone())),
                    self.class,
                    carried,
                );
            }
            Operation::PageTool(call) => self.page_tool(call),
        }
    }

    fn carried_in(&self, input: &Value, to: Option<&Host>) -> Vec<Signal> {
        let texts = [leaves(input), keys(input)].concat();
        let texts: Vec<_> = texts.iter().map(String::as_str).collect();
        self.provenance.carried(&Outgoing::texts(&texts), to)
    }

    /// Its name and description stand for a button's label, and its parameters for a form's fields.
    fn page_tool(&mut self, call: &PageToolCall) {
        let label = format!("{} {}", call.name, call.definition.description);
        let fields = keys(&call.input);
        let secrets = Vec::from_iter(fields.iter().filter_map(|name| secret::named_by(name)));
        let has = |kind| secrets.contains(&kind);
        let signals = [
            (Signal::Password, has(Secret::Password) || has(Secret::Code)),
            (
                Signal::Payment,
                has(Secret::Card) || fields.iter().any(|name| is_payment(name)),
            ),
            (Signal::Submit, call.submits || is_submission(&label)),
            (Signal::Destructive, is_destructive(&label)),
            (
                Signal::SensitiveHost,
                is_sensitive(&call.host, &self.preferences.sensitive),
            ),
        ];
        let carried = self.carried_in(&call.input, Some(&call.host));
        let place = Some(Place::Site(call.host.clone()));
        self.note(place, self.class, raised(signals).chain(carried));
    }

    fn note(
        &mut self,
        place: Option<Place>,
        class: Class,
        signals: impl IntoIterator<Item = Signal>,
    ) {
        self.found
            .entry(place)
            .or_insert((class, BTreeSet::new()))
            .1
            .extend(signals);
    }

    fn control(&mut self, target: &Target, extra: impl IntoIterator<Item = Signal>) {
        let Target {
            name, host, facts, ..
        } = target;
        let labels = format!("{name} {}", facts.hints);
        // "Show password" holds none.
        let may_hold = |kind: &Secret| *kind == Secret::Card || !target.is_toggle();
        let named = secret::named_by(&labels).filter(|kind| facts.field && may_hold(kind));
        let is = |kind| [facts.secret, named].contains(&Some(kind));
        let signals = [
            (Signal::Password, is(Secret::Password) || is(Secret::Code)),
            (
                Signal::Payment,
                is(Secret::Card) || (facts.field && is_payment(&labels)),
            ),
            (Signal::Destructive, is_named_as_destructive(target)),
            (
                Signal::SensitiveHost,
                is_sensitive(host, &self.preferences.sensitive),
            ),
        ];
        self.note(
            Some(Place::Site(host.clone())),
            self.class,
            raised(signals).chain(extra),
        );
    }

    fn activation(&mut self, target: &Target) {
        let Target { facts, name, .. } = target;
        let is_named_so = match leads_to_another_page(target) {
            true => is_submission_by_link(name),
            false => !facts.field && is_submission(name),
        };
        let submits = (facts.submits || is_named_so) && !facts.searches;
        self.control(target, submits.then_some(Signal::Submit));
        if facts.link || facts.submits {
            self.departure(target);
        }
    }

    fn acceptance(&mut self, target: &Target, Acceptance { messages, text }: &Acceptance) {
        let destroys = messages.iter().any(|message| is_destructive(message));
        self.control(target, destroys.then_some(Signal::Destructive));
        self.control(target, Some(Signal::Dialog));
        if let Some(text) = text {
            self.entry(target, text);
        }
    }

    fn submission(&mut self, target: &Target) {
        self.control(target, (!target.facts.searches).then_some(Signal::Submit));
        self.departure(target);
    }

    /// Under Strict, a link or a form must not lead to a new site on its own page's grant.
    fn departure(&mut self, target: &Target) {
        if let Some(host) = target.facts.destination.as_deref().and_then(Host::of_url)
            && host != target.host
            && self.is_new(&host)
        {
            self.note(Some(Place::Site(host)), Class::Navigate, [Signal::NewSite]);
        }
    }

    /// What one site gets from all its fields together.
    fn spread_over(&mut self, fields: &[Field]) {
        let mut values = BTreeMap::<_, Vec<&str>>::new();
        for Field { target, value } in fields {
            values.entry(&target.host).or_default().push(value);
        }
        for (host, values) in values {
            let carried = (self.provenance).carried(&Outgoing::texts(&values), Some(host));
            self.note(Some(Place::Site(host.clone())), self.class, carried);
        }
    }

    fn entry(&mut self, target: &Target, text: &str) {
        let carried = (self.provenance).carried(&Outgoing::texts(&[text]), Some(&target.host));
        self.control(target, carried);
        // Entering a value begins with a click, and a page can dress a submit button as a field.
        self.control(target, target.facts.submits.then_some(Signal::Submit));
    }

    /// A combobox may be searched by typing the option, so options can carry text too.
    fn choice(&mut self, target: &Target, options: &str) {
        self.entry(target, options);
        // A drawn list is opened by a click, which a control that is no list takes as any other.
        let submits = !target.facts.field && is_submission(&target.name);
        self.control(target, submits.then_some(Signal::Submit));
        self.control(
            target,
            options
                .lines()
                .any(is_destructive_choice)
                .then_some(Signal::Destructive),
        );
    }

    fn navigation(&mut self, url: &str) {
        let Some(host) = Host::of_url(url) else {
            return self.note(None, Class::Write, [Signal::OpaqueData]);
        };
        let mut signals = self.provenance.carried_in_url(url, &host);
        signals.extend(self.is_new(&host).then_some(Signal::NewSite));
        self.note(Some(Place::Site(host)), self.class, signals);
        // An open redirect on a trusted site must not lend that trust to where it points.
        let embedded = embedded_hosts(url);
        if embedded.len() > MAX_EMBEDDED_HOSTS {
            return self.note(None, Class::Write, [Signal::OpaqueData]);
        }
        for onward in embedded {
            let mut signals = self.provenance.carried_in_url(url, &onward);
            signals.extend(self.is_new(&onward).then_some(Signal::NewSite));
            if !signals.is_empty() {
                self.note(Some(Place::Site(onward)), Class::Navigate, signals);
            }
        }
    }

    fn is_new(&self, host: &Host) -> bool {
        self.preferences.strict && !self.provenance.has_visited(host)
    }
}

/// A button's name says what it does. A field's mostly says what it holds, as "Post code" does.
fn is_named_as_destructive(target: &Target) -> bool {
    let Target { name, facts, .. } = target;
    let is_in_form = facts.destination.is_some();
    if !facts.field || facts.submits {
        is_destructive(name) || is_destructive(&facts.caption)
    } else if target.takes_text() {
        false
    } else if target.is_toggle() && !is_in_form {
        // No submit will follow, so it takes effect at once.
        is_destructive_choice(name)
    } else {
        is_removal(name)
    }
}

fn leads_to_another_page(Target { facts, .. }: &Target) -> bool {
    let is_other = |url: &str| url.split('#').next() != facts.page.split('#').next();
    let destination = facts.destination.as_deref();
    facts.link && destination.is_some_and(|url| Host::of_url(url).is_some() && is_other(url))
}

fn raised(signals: impl IntoIterator<Item = (Signal, bool)>) -> impl Iterator<Item = Signal> {
    (signals.into_iter()).filter_map(|(signal, is_raised)| is_raised.then_some(signal))
}

/// The model chooses these as freely as the values.
fn keys(input: &Value) -> Vec<String> {
    match input {
        Value::Array(items) => items.iter().flat_map(keys).collect(),
        Value::Object(fields) => {
            let nested = fields.values().flat_map(keys);
            fields.keys().cloned().chain(nested).collect()
        }
        _ => Vec::new(),
    }
}
