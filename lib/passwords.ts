export const PASSWORD_LENGTH = { min: 10, max: 128 };
