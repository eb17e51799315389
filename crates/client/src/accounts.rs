//! Changing one's password, and the owner's list of accounts.

use extension_state::{api_error::ApiError, registry::Change};
use protocol::{LoginRequest, Password};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::json;

use crate::{Api, worker};

const ALL: &str = "/api/accounts";

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Account {
    pub id: String,
    pub email: String,
    pub is_owner: bool,
    pub disabled: bool,
    pub month_tokens: u64,
    pub total_tokens: u64,
}

impl Api {
    /// This browser stays signed in, with the new pair that the station gives.
    pub async fn change_password(&self, current: Password, new: Password) -> Result<(), ApiError> {
        let base_url = self.stored().await?.base_url;
        let body = json!({"current": current, "new": new});
        let auth = self.post("/api/auth/password", &body).await?;
        worker::change(vec![Change::Renew { base_url, auth }]).await
    }

    pub async fn accounts(&self) -> Result<Vec<Account>, ApiError> {
        #[derive(Deserialize)]
        struct Listed {
            accounts: Vec<Account>,
        }
        Ok(self.get::<Listed>(ALL).await?.accounts)
    }

    pub async fn add_account(&self, login: &LoginRequest) -> Result<(), ApiError> {
        self.post::<_, IgnoredAny>(ALL, login).await.map(drop)
    }

    pub async fn disable_account(&self, id: &str, disabled: bool) -> Result<(), ApiError> {
        let body = json!({"disabled": disabled});
        (self.patch::<_, IgnoredAny>(&path_of(id), &body).await).map(drop)
    }

    /// With all its data.
    pub async fn delete_account(&self, id: &str) -> Result<(), ApiError> {
        self.delete::<IgnoredAny>(&path_of(id)).await.map(drop)
    }
}

fn path_of(id: &str) -> String {
    format!("{ALL}/{}", String::from(js_sys::encode_uri_component(id)))
}
