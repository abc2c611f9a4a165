version: 1
host: orders.internal
routes:
  - route: GET /orders/{id}
    name: get_order
    responses:
      - when: { path: { id: 1042 } }
        body: { id: 1042, item: Desk lamp, status: returned, total: $48.00, charge: ch_lamp }
      - status: 404
        body: { error: No such order }
