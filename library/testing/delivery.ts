/** A finding as `file:line rule`. */
export const placesIn = ({ outputs }) => outputs.findings.map(({ file, line, rule }) => `${file}:${line} ${rule}`);

/** Has the form of a GitHub token. */
export const TOKEN = `ghp_${'a1'.repeat(18)}`;

export const OPENAPI = `openapi: 3.0.3
info: { title: Shop, version: "1" }
servers: [{ url: "https://shop.example.com/" }]
security: [{ key: [] }]
paths:
  /users/{id}:
    get:
      summary: Read a user
      parameters: [{ name: id, in: path, required: true, example: 7, schema: { type: integer } }]
      responses:
        200:
          description: The user
          content: { application/json: { schema: { $ref: "#/components/schemas/User" } } }
  /users:
    post:
      summary: Add a user
      operationId: addUser
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/User" } } }
      responses: { 204: { description: Added } }
components:
  securitySchemes: { key: { type: http, scheme: bearer } }
  schemas:
    User:
      allOf:
        - { required: [id], properties: { id: { type: integer, readOnly: true } } }
        - required: [email]
          properties:
            email: { type: string, default: nobody }
            昵称: { type: string, nullable: true }
            roles: { type: array, items: { type: string, enum: [admin, guest] } }
            friends: { type: array, items: { $ref: "#/components/schemas/User" } }
`;

export const CONTRACT = `GET /users/{user}:
  response:
    id: number
    email: string
    friends[].昵称: string?
POST /users:
  request: { email: string }
`;

export const lockFile = (packages) =>
  JSON.stringify({ lockfileVersion: 3, packages: { '': {}, ...packages } }, null, 2);
