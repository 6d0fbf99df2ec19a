// Ties a launch to the browser that began its login, even where a frame can have no cookie.
// The login page leaves a proof wherever it can, and the launch page fetches it back.
const { state, storage, site, proof, onward } = document.querySelector("main").dataset;
const form = document.querySelector("form");
const key = `wilks-${state}`;

// LTI's platform storage. It gives null if the platform offers none or does not answer.
function askPlatform(subject, value) {
  return new Promise((resolve) => {
    if (!storage || parent === window) return resolve(null);
    const id = `${subject}-${state}`;
    addEventListener("message", ({ origin, data }) => {
      if (origin === site && data?.message_id === id && data.subject === `${subject}.response`) {
        resolve(data.error ? null : data);
      }
    });
    setTimeout(resolve, 1500, null);
    const frame = storage === "_parent" ? parent : attempt(() => parent.frames[storage]) ?? parent;
    frame.postMessage({ subject, message_id: id, key, value }, site);
  });
}

// Blocked storage throws.
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

if (proof) {
  const inCookie = attempt(() => document.cookie.includes(proof));
  const inTab = attempt(() => sessionStorage.setItem(key, proof) ?? true);
  const withPlatform = !inCookie && (await askPlatform("lti.put_data", proof));
  if (inCookie || withPlatform || inTab) {
    location.replace(onward);
  } else {
    document.querySelector("#waiting").hidden = true;
    form.hidden = false;
  }
} else {
  form.elements.proof.value = attempt(() => sessionStorage.getItem(key)) ?? (await askPlatform("lti.get_data"))?.value ?? "";
  form.submit();
}
