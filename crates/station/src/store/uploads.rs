//! Uploaded images. They live in the database, so that one file is a whole backup.

use super::{Result, Sql, Store, User, UserId};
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
    pub fn add_image(&self, user: &User, mime_type: &str, bytes: &[u8]) -> Result<String> {
        let id = format!(
            "{}.{}",
            random_hex::<16>(),
            mime_type.trim_start_matches("image/")
        );
        let clear = "DELETE FROM uploads WHERE id NOT IN (SELECT upload_id FROM attachments)
                     AND created_at < date('now', '-30 days')";
        let add = "INSERT INTO uploads (id, user_id, mime_type, bytes) VALUES (?, ?, ?, ?)";
        self.write(|db| {
            db.run(clear, [])
                .and_then(|_| db.run(add, (&id, &user.id.0, mime_type, bytes)))
        })?;
        Ok(id)
    }

    pub fn has_image(&self, user: &User, id: &str) -> Result<bool> {
        let sql = "SELECT 1 FROM uploads WHERE id = ? AND user_id = ?";
        Ok(self
            .read(|db| db.first(sql, [id, &user.id.0], |_| Ok(())))?
            .is_some())
    }

    pub fn image(&self, id: &str) -> Result<Option<Image>> {
        self.read(|db| {
            db.first(
                "SELECT user_id, mime_type, bytes FROM uploads WHERE id = ?",
                [id],
                |row| {
                    Ok(Image {
                        owner: UserId(row.get(0)?),
                        mime_type: row.get(1)?,
                        bytes: row.get(2)?,
                    })
                },
            )
        })
    }
}
