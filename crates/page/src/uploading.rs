//! `browser_upload`.

use actions::{Operation, Output, file::MAX_UPLOAD_MIB, parameters::Upload};
use page_protocol::Purpose;

use crate::{error::ActionError, executor::Executor};

impl Executor<'_> {
    pub async fn upload(&self, call: Upload) -> Result<Output, ActionError> {
        let find = |name: &String| self.call.files().find(name).cloned();
        let files = call.file.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        if files.iter().map(|file| file.bytes.len()).sum::<usize>() > MAX_UPLOAD_MIB << 20 {
            return Err(ActionError::UploadTooLarge);
        }
        let target = self
            .target(call.index, call.tab_id, Purpose::Upload)
            .await?;
        self.propose(Operation::Upload { target, files }).await
    }
}
