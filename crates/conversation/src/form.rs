//! An `ask_user` form, and the message that answers it.

use serde::Deserialize;

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Form {
    #[serde(default)]
    pub title: String,
    /// Markdown.
    pub description: Option<String>,
    pub questions: Vec<Question>,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Question {
    pub label: String,
    #[serde(default, rename = "type")]
    kind: Kind,
    options: Option<Vec<Choice>>,
    required: Option<bool>,
    pub placeholder: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Textarea,
    SingleChoice,
    MultiChoice,
    #[default]
    #[serde(other)]
    Text,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Choice {
    pub label: String,
}

impl Question {
    pub fn choices(&self) -> &[Choice] {
        self.options.as_deref().unwrap_or_default()
    }

    /// A choice among nothing could never be answered, so it is asked as text.
    pub fn kind(&self) -> Kind {
        match self.kind {
            Kind::SingleChoice | Kind::MultiChoice if self.choices().is_empty() => Kind::Text,
            kind => kind,
        }
    }

    pub fn required(&self) -> bool {
        self.required != Some(false)
    }
}

impl Form {
    /// One numbered line per question, from the text or the chosen labels given for each.
    ///
    /// The error is the first required question that has no answer.
    pub fn reply(&self, answers: &[Vec<String>]) -> Result<String, &Question> {
        let mut lines = Vec::new();
        for (at, question) in self.questions.iter().enumerate() {
            let given = answers
                .get(at)
                .map(|parts| parts.join(", "))
                .unwrap_or_default();
            let given = match given.trim() {
                "" if question.required() => return Err(question),
                "" => "-",
                given => given,
            };
            lines.push(format!(
                "{}. {}: {given}",
                at + 1,
                question.label.trim_end_matches([':', '：'])
            ));
        }
        Ok(lines.join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_numbers_the_answers_and_needs_every_required_one() {
        let form: Form = serde_json::from_value(serde_json::json!({"questions": [
            {"label": "Days", "type": "multi_choice", "options": [{"label": "Mon"}, {"label": "Fri"}]},
            {"label": "Notes:", "type": "single_choice", "required": false},
        ]}))
        .unwrap();
        assert_eq!(form.questions[1].kind(), Kind::Text);
        assert_eq!(form.reply(&[vec![" ".into()]]), Err(&form.questions[0]));
        let reply = form.reply(&[vec!["Mon".into(), "Fri".into()]]);
        assert_eq!(reply.unwrap(), "1. Days: Mon, Fri\n2. Notes: -");
    }
}
