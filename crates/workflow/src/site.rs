//! Where a workflow runs.

use actions::{Action, Host, is_browser_action};

use crate::{Step, Workflow, target::SITE};

impl Workflow {
    /// The site that the step at this position must act on.
    pub fn site_of(&self, at: usize) -> Option<Host> {
        let step = self.steps().get(at).filter(|it| it.acts_on_page())?;
        if let Some(site) = step.input[SITE].as_str() {
            return Host::of_url(site).or_else(|| site.parse().ok());
        }
        // Early releases recorded the first step's site alone, as the description.
        let is_first = self.steps().iter().position(Step::acts_on_page) == Some(at);
        let host: Host = self.description().parse().ok().filter(|_| is_first)?;
        let name = host.name();
        (name.trim_matches('.').contains('.') || name == "localhost" || name != host.as_str())
            .then_some(host)
    }

    /// Whether its first step in the browser takes the page that is in front.
    pub fn begins_in_place(&self) -> bool {
        let mut steps = self.steps().iter();
        let first = steps.find(|step| is_browser_action(&step.capability));
        first.is_some_and(|step| match Action::named(&step.capability) {
            Some(Action::OpenTab | Action::SwitchTab | Action::CloseTab) => false,
            Some(Action::Navigate) => step.input["url"].is_null(),
            _ => true,
        })
    }

    /// The site that has to be in front when it begins.
    pub fn home(&self) -> Option<Host> {
        let moves = |step: &Step| {
            let moves = [Action::OpenTab, Action::SwitchTab, Action::Navigate];
            moves.map(Action::name).contains(&step.capability.as_str())
        };
        let staying = self.steps().iter().take_while(|it| !moves(it)).count();
        let first = (0..staying).find_map(|at| self.site_of(at));
        (self.start_page().and_then(Host::of_url).or(first)).filter(|_| self.begins_in_place())
    }
}

impl Step {
    pub fn acts_on_page(&self) -> bool {
        use Action::{Click, Drag, FillForm, Hover, PressKey, SaveTable, Select, Type, Upload};
        matches!(
            Action::named(&self.capability),
            Some(Click | Type | Select | PressKey | Drag | FillForm | Hover | Upload | SaveTable)
        )
    }
}
