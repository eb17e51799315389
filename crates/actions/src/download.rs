//! Whether a browser saves a server's reply, and under what name.

use percent_encoding::percent_decode_str;

use crate::file::plain_name;

/// What Chrome shows in a tab, unless it is told to save it.
const SHOWN: [&str; 11] = [
    "text/html",
    "text/plain",
    "text/xml",
    "text/css",
    "text/javascript",
    "application/xhtml+xml",
    "application/xml",
    "application/json",
    "application/pdf",
    "image/",
    "video/",
];

const FILE_WORDS: &str = "download export attach file document report statement invoice receipt bill print backup \
    csv pdf xls excel zip 下载 导出 附件 文件 报表 发票";
/// Those of addresses that a server answers as it likes.
const PAGE_EXTENSIONS: [&str; 9] = [
    "php", "asp", "aspx", "jsp", "do", "cgi", "action", "htm", "html",
];

/// Whether an address, or the name of the control that led to it, speaks of a file.
pub fn suggests_file(url: &str, control: &str) -> bool {
    let after_host = url.splitn(4, '/').nth(3).unwrap_or_default().to_lowercase();
    let path = after_host.split(['?', '#']).next().unwrap_or_default();
    let has_extension = |text: &str| {
        let extension = text.rsplit_once('.').map_or("", |it| it.1);
        (2..=5).contains(&extension.len())
            && extension.chars().all(char::is_alphanumeric)
            && !PAGE_EXTENSIONS.contains(&extension)
    };
    let words = format!("{after_host} {}", control.to_lowercase()).replace("profile", "");
    has_extension(path)
        || has_extension(control)
        || FILE_WORDS
            .split_whitespace()
            .any(|word| words.contains(word))
}

/// The part of a reply that comes before its content.
#[derive(Debug, Clone, Default)]
pub struct Head {
    /// After any redirects.
    pub url: String,
    pub status: u16,
    /// In lower case, and without parameters.
    pub media_type: String,
    /// As a browser's script is given a header: one character for each byte.
    pub disposition: String,
}

impl Head {
    pub fn has_content(&self) -> bool {
        matches!(self.status, 200..=203 | 206)
    }

    pub fn is_download(&self) -> bool {
        let is_shown =
            self.media_type.is_empty() || SHOWN.iter().any(|it| self.media_type.starts_with(it));
        self.has_content()
            && (!is_shown
                || self
                    .disposition
                    .trim()
                    .to_lowercase()
                    .starts_with("attachment"))
    }

    /// A link that has expired often answers with a page that says so.
    pub fn is_page_in_place_of(&self, name: &str) -> bool {
        self.media_type == "text/html"
            && !self.is_download()
            && !name.to_lowercase().contains(".htm")
    }

    /// The server's name for the file, else the one that its link `suggested`, else its address's.
    pub fn name(&self, suggested: Option<&str>) -> String {
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let extended = self.parameter("filename*");
        let extended = extended.and_then(|it| Some(decoded(it.rsplit('\'').next()?)));
        let plain = self.parameter("filename").map(|name| {
            let bytes = name.chars().map(|byte| byte as u8).collect();
            decoded(&String::from_utf8(bytes).unwrap_or(name))
        });
        let path = self.url.split(['?', '#']).next().map(decoded);
        let names = [extended, plain, suggested.map(str::to_owned), path]
            .into_iter()
            .flatten();
        let mut names = names.map(|name| plain_name(&name));
        names
            .find(|name| !name.is_empty())
            .unwrap_or("download".into())
    }

    fn parameter(&self, key: &str) -> Option<String> {
        let mut is_quoted = false;
        let parts = self.disposition.split(|c| {
            is_quoted ^= c == '"';
            c == ';' && !is_quoted
        });
        let mut pairs = parts.filter_map(|part| part.split_once('='));
        let (_, value) = pairs.find(|(name, _)| name.trim().eq_ignore_ascii_case(key))?;
        Some(value.trim().trim_matches('"').to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn head(status: u16, media_type: &str, disposition: &str) -> Head {
        Head {
            url: "https://a.test/files/Q1%20sales.csv?v=2".into(),
            status,
            media_type: media_type.into(),
            disposition: disposition.into(),
        }
    }

    #[test]
    fn a_reply_is_saved_if_it_asks_for_that_or_cannot_be_shown() {
        assert!(head(200, "text/csv", "").is_download());
        assert!(head(200, "application/pdf", "Attachment").is_download());
        assert!(!head(200, "application/pdf", "inline").is_download());
        assert!(!head(204, "text/csv", "").is_download());
        assert!(!head(404, "text/csv", "attachment").is_download());
    }

    #[test]
    fn only_an_address_that_speaks_of_a_file_is_worth_asking_again() {
        for (path, control, is_file) in [
            ("d/q1.ods?v=2", "", true),
            ("get.php?id=1", "minutes.docx", true),
            ("s/12", "May statement", true),
            ("orders?format=CSV", "Go", true),
            ("vote.php?id=1", "Like", false),
            ("profile/follow", "Follow", false),
        ] {
            assert_eq!(
                suggests_file(&format!("https://files.test/{path}"), control),
                is_file,
                "{path}"
            );
        }
    }

    #[test]
    fn a_name_is_read_as_servers_write_it() {
        for (disposition, suggested, name) in [
            ("", None, "Q1 sales.csv"),
            ("attachment", Some(""), "Q1 sales.csv"),
            ("", Some("mine.csv"), "mine.csv"),
            ("attachment;FileName=a b.csv", Some("mine.csv"), "a b.csv"),
            ("attachment; filename=\"a;b.csv\"; size=3", None, "a;b.csv"),
            (
                "attachment; filename=x; filename*=UTF-8''%E7%A7%8D.csv",
                None,
                "种.csv",
            ),
            (
                "attachment; filename=\"caf\u{c3}\u{a9}.csv\"",
                None,
                "café.csv",
            ),
            ("attachment; filename=\"caf\u{e9}.csv\"", None, "café.csv"),
            ("attachment; filename=\"../../a%0Ab\"", None, "a b"),
        ] {
            assert_eq!(head(200, "", disposition).name(suggested), name);
        }
    }
}
