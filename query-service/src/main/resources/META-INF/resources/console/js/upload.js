import { dialogButton, field } from "./actions.js";
import { Problem, path } from "./api.js";
import { h } from "./dom.js";
import { size } from "./format.js";

/** Returns the upload's id. A browser would show a refusal in the middle of a large file as a lost connection. */
export async function send(api, dataset, file) {
  const { bytes } = await api.get("uploads/limit");
  if (file.size > bytes) {
    throw new Problem("BAD_REQUEST", `${file.name} has ${size(file.size)}, and a file may have ${size(bytes)}. Split it.`);
  }
  return (await api.upload(path`uploads?name=${file.name}&dataset=${dataset}`, file)).upload_id;
}

/** @param replaces the batch whose place the files take */
export function uploadButton(dataset, replaces, besideOthers = false) {
  return dialogButton(`Upload a ${replaces ? "corrected " : ""}file${besideOthers ? ` of ${dataset}` : ""}`, {
    title: replaces ? `Replace batch ${replaces} of ${dataset}` : `Load into ${dataset}`,
    confirm: "Load",
    content: () => [
      field("Files", h("input", { name: "files", type: "file", multiple: true, required: true })),
      h("p.muted", "They make one batch, which is checked against the contract before anyone can read it."),
    ],
    async act(api, { files }) {
      const uploads = [];
      for (const file of files.files) {
        uploads.push(await send(api, dataset, file));
      }
      return api.post("batches", { dataset, uploads, replaces });
    },
  });
}
