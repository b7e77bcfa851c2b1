// Speaking to Studio's server.

const token = new URLSearchParams(location.search).get("token");

export const address = (name, fields) =>
  `/api/${name}?${new URLSearchParams({ ...fields, token, language: document.documentElement.lang })}`;
export const get = (name, fields) => request(address(name, fields));
export const post = (name, fields) =>
  request(address(name), { method: "POST", body: JSON.stringify(fields) });

// Rejects with {code, message} and, in the page's language, {cause, wayOut}.
async function request(url, options) {
  const response = await fetch(url, options).catch(() => null);
  if (!response || response.status === 403) throw { code: "STUDIO-AWAY" };
  if (response.status >= 500) throw { code: "STUDIO-FAULT" };
  const answer = await response.json();
  if (!response.ok) throw answer;
  return answer;
}
