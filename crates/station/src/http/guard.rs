//! Keeps web pages out. A page can reach loopback directly, which shows in `Origin`, or by
//! pointing its own name at 127.0.0.1, which shows in `Host`.

use axum::extract::Request;
use axum::http::{HeaderValue, header};
use axum::middleware::Next;
use axum::response::Response;

use super::{ApiError, Reply};

pub async fn admit(request: Request, next: Next) -> Reply<Response> {
    let mut hosts = request.headers().get_all(header::HOST).iter().peekable();
    if hosts.peek().is_none() || !hosts.all(|host| host.to_str().is_ok_and(is_loopback)) {
        return Err(ApiError::Forbidden(
            "This station answers only as 127.0.0.1 or localhost.".into(),
        ));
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
    Ok(response)
}

/// Any port will do, so that a forwarded one works.
fn is_loopback(host: &str) -> bool {
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(host, |(name, _)| name);
    ["127.0.0.1", "localhost", "[::1]"]
        .iter()
        .any(|known| name.eq_ignore_ascii_case(known))
}
