//! Keeps web pages out. A page can reach loopback directly, which shows in `Origin`, or by
//! pointing its own name at 127.0.0.1, which shows in `Host`.

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, header};
use axum::middleware::Next;
use axum::response::Response;

use super::{ApiError, Reply, Shared};

pub async fn admit(State(station): Shared, request: Request, next: Next) -> Reply<Response> {
    let headers = request.headers();
    match &station.settings.public_url {
        _ if names_loopback(headers) => {}
        // A load balancer asks for it by whatever address it knows the station.
        Some(_) if request.uri().path() == "/health" => {}
        Some(public) if names(headers, |host| public.is_named(host)) => {}
        public => {
            let own = public.as_ref().map(ToString::to_string);
            let own = own.as_deref().unwrap_or("127.0.0.1 or localhost");
            return Err(ApiError::Forbidden(format!(
                "This station answers only as {own}."
            )));
        }
    }
    let is_extension = |origin: &HeaderValue| origin.as_bytes().starts_with(b"chrome-extension://");
    // Some MCP clients give the server's own address, at which there is no page.
    let is_mcp = request.uri().path() == crate::mcp::PATH;
    let host = request
        .headers()
        .get(header::HOST)
        .map(HeaderValue::as_bytes);
    let is_own =
        |origin: &HeaderValue| is_mcp && origin.as_bytes().strip_prefix(b"http://") == host;
    if !request
        .headers()
        .get_all(header::ORIGIN)
        .iter()
        .all(|origin| is_extension(origin) || is_own(origin))
    {
        return Err(ApiError::Forbidden(
            "This station does not answer web pages.".into(),
        ));
    }
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    headers.insert(
        header::X_CONTENT_TYPE_OPTIONS,
        HeaderValue::from_static("nosniff"),
    );
    // Otherwise nginx holds back a stream's events.
    headers.insert("x-accel-buffering", HeaderValue::from_static("no"));
    Ok(response)
}

pub fn names_loopback(headers: &HeaderMap) -> bool {
    let known = ["127.0.0.1", "localhost", "[::1]"];
    names(headers, |host| {
        known.iter().any(|it| host.eq_ignore_ascii_case(it))
    })
}

/// Any port will do, so that a forwarded one works.
fn names(headers: &HeaderMap, is_own: impl Fn(&str) -> bool) -> bool {
    let is_own = |host: &str| {
        let split = host.rsplit_once(':');
        let split = split.filter(|(_, port)| port.parse::<u16>().is_ok());
        is_own(split.map_or(host, |(name, _)| name))
    };
    let mut hosts = headers.get_all(header::HOST).iter().peekable();
    hosts.peek().is_some() && hosts.all(|host| host.to_str().is_ok_and(is_own))
}
