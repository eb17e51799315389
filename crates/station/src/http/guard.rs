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
    if !request
        .headers()
        .get_all(header::ORIGIN)
        .iter()
        .all(is_extension)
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
