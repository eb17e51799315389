//! `./x run`: from a fresh clone to a station that is ready for the extension.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::args::Args;
use crate::error::{Context, Result, fail};
use crate::model::{self, Consent, Purpose};
use crate::project::{self, EXTENSION_ID, Profile};
use crate::running::Running;
use crate::station::Station;
use crate::{build, chromium, interrupt, progress};

const FIRST_EMAIL: &str = "owner@station.local";

pub fn command(mut args: Args) -> Result {
    let profile = Profile::dev_if(args.flag("--dev"));
    let build_first = !args.flag("--no-build");
    let consent = Consent::given_if(args.flag("--yes"));
    let with_browser = !args.flag("--no-browser");
    let port = args.value("--port")?.map(|port| port.parse()).transpose();
    let port = port.context("`--port` takes a number up to 65535")?;
    let email = args.value("--email")?;
    let wish = model::wish(&mut args)?;
    let data = args.path("--data")?;
    args.finish()?;

    let profile = if build_first {
        build::everything(profile).map(|()| profile)?
    } else {
        build::last_profile()?
    };
    let station = Station { profile, data };
    let config = station.config()?;
    let port = port.unwrap_or(config.port);
    // Before the model, so that nobody waits through a download to hear this.
    check_port(port)?;
    let mut model = model::choose(
        wish.clone().or(config.model.clone()),
        Purpose::Chat,
        consent,
    )?;
    let (email, password) = match station.owner(&config.data)? {
        Some(owner) => (owner, None),
        None => {
            let email = email.unwrap_or_else(|| FIRST_EMAIL.into());
            let password = station.add_user(&email)?;
            (email, Some(password))
        }
    };
    let mut serving = station
        .serve(
            port,
            &model.endpoint,
            &config.model_flags(&wish, &model.endpoint),
        )
        .inspect_err(|_| {
            if let Some(password) = &password {
                println!("The account {email} was made. Save its password: {password}");
            }
        })?;
    print_instructions(&station, &serving.url, &email, password);
    let _browser = with_browser.then(|| open_browser(&options_url(&serving.url, &email)));
    println!("Ctrl-C stops everything.");

    interrupt::wait_for(|| {
        serving.process.check()?;
        model.check().map(|()| None)
    })
}

/// The station is of use without it, so a browser that will not start is only reported.
fn open_browser(url: &str) -> Option<Running> {
    match chromium::open(url) {
        Ok(browser) => {
            browser.inspect(|_| println!("Chromium has opened with the extension loaded."))
        }
        Err(error) => {
            let log = progress::log_path("chromium");
            eprintln!("Chromium did not open: {error}. See {}", log.display());
            None
        }
    }
}

fn check_port(port: u16) -> Result {
    match TcpListener::bind((Ipv4Addr::LOCALHOST, port)) {
        Err(error) if error.kind() == ErrorKind::AddrInUse => fail(format!(
            "port {port} is in use, perhaps by a station that is already running. \
             Stop that, or choose another port with `./x run --port N`"
        )),
        bound => bound
            .map(drop)
            .context(format_args!("cannot use port {port}")),
    }
}

/// An address and an email stay readable in the link that is printed.
const IN_QUERY: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b':')
    .remove(b'/')
    .remove(b'@');

fn options_url(station: &str, email: &str) -> String {
    let [station, email] = [station, email].map(|it| utf8_percent_encode(it, IN_QUERY));
    format!("chrome-extension://{EXTENSION_ID}/options.html?station={station}&email={email}")
}

fn print_instructions(station: &Station, url: &str, email: &str, password: Option<String>) {
    let options = options_url(url, email);
    let password = password.map_or_else(
        || {
            let program = station.profile.station();
            let data = station
                .data
                .iter()
                .map(|it| format!(" --data {}", it.display()));
            format!(
                "as shown on the first run; to set another:\n            \
                 {} user passwd {email} --password-stdin{}",
                program.display(),
                data.collect::<String>()
            )
        },
        |password| format!("{password}   (shown only this once; save it)"),
    );
    let dist = project::path("dist");
    println!(
        "
The station is ready.

  Address   {url}
  Email     {email}
  Password  {password}

To use it in your own Chrome:

  1. Open chrome://extensions
  2. Turn on \"Developer mode\"
  3. Press \"Load unpacked\" and choose {}

Then sign in at {options}
and press the extension's toolbar button to open the panel.
",
        dist.display()
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_with_a_plus_sign_survives_the_link() {
        let url = options_url("http://127.0.0.1:1", "a+b&c@d.test");
        assert!(url.ends_with("?station=http://127.0.0.1:1&email=a%2Bb%26c@d.test"));
    }

    #[test]
    fn a_port_in_use_is_reported_with_the_way_out() {
        let taken = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let error = check_port(taken.local_addr().unwrap().port()).unwrap_err();
        assert!(error.to_string().contains("--port"));
    }
}
