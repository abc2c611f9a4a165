/** The engineers at Acme, the company in every GitHub seed. */
export const ACME_STAFF = [
  { login: 'dana', name: 'Dana Whitfield', email: 'dana@example.com' },
  { login: 'marco', name: 'Marco Ruiz', email: 'marco@example.com' },
  { login: 'priya', name: 'Priya Nair', email: 'priya@example.com' },
  { login: 'sam', name: 'Sam Okafor', email: 'sam@example.com' },
];
