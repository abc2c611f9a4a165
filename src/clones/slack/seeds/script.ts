import type { Fields } from '../../../model/json.js';

export function person(name: string, real_name: string, title: string, more?: Fields): Fields {
  return { name, real_name, title, email: `${name}@example.com`, ...more };
}

export function said(ts: string, user: string, text: string, more?: Fields): Fields {
  return { ts, user, text, ...more };
}
