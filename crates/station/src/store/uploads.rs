//! Uploaded images. They live in the database, so that one file is a whole backup.

use super::{Result, Row, Store, User, UserId};
use crate::secret::random_hex;

#[derive(Debug)]
pub struct Image {
    pub owner: UserId,
    pub mime_type: String,
    pub bytes: Vec<u8>,
}

impl Store {
    /// Returns the new image's id, which cannot be guessed. Images that were uploaded long ago
    /// and never sent are cleared away.
    pub async fn add_image(&self, user: &User, mime_type: &str, bytes: &[u8]) -> Result<String> {
        let extension = mime_type.trim_start_matches("image/");
        let id = format!("{}.{extension}", random_hex::<16>());
        let add = "INSERT INTO uploads (id, user_id, mime_type, bytes) VALUES (?1, ?2, ?3, ?4)";
        self.write(|db| {
            let long_ago = db.pick(
                "date('now', '-30 days')",
                "to_char(now() - interval '30 days', 'YYYY-MM-DD')",
            );
            db.batch(&format!(
                "DELETE FROM uploads WHERE created_at < {long_ago}
                 AND NOT EXISTS (SELECT 1 FROM attachments WHERE upload_id = uploads.id)"
            ))?;
            db.run(add, &[&id, &user.id.0, &mime_type, &bytes])
        })
        .await?;
        Ok(id)
    }

    pub async fn has_image(&self, user: &User, id: &str) -> Result<bool> {
        let sql = "SELECT count(*) FROM uploads WHERE id = ?1 AND user_id = ?2";
        self.read(|db| db.one(sql, &[&id, &user.id.0], Row::take))
            .await
    }

    pub async fn image(&self, id: &str) -> Result<Option<Image>> {
        let sql = "SELECT user_id, mime_type, bytes FROM uploads WHERE id = ?1";
        let read = |row: &mut Row| {
            Ok(Image {
                owner: UserId(row.take()?),
                mime_type: row.take()?,
                bytes: row.take()?,
            })
        };
        self.read(|db| db.first(sql, &[&id], read)).await
    }
}
