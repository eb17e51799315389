// Generated from Rust by `UPDATE_EXPECT=1 cargo test -p page-protocol`. Do not edit.

export const SECRET_WORDS = [
  {"kind":"password","phrases":["pass word","pass wd","pass code","pass phrase","pwd","pin","api key","access key","private key","secret","token","credential","credentials","authorization","recovery phrase","seed phrase","ssn","social security","密码","密碼","口令","密钥","密鑰","令牌"],"names":["pw","pass"]},
  {"kind":"card","phrases":["credit card","debit card","card number","card num","card no","cc number","cc num","cc no","cc exp","ccn","cvv","cvc","csc","cvn","security code","card expiry","card expiration","卡号","卡號","信用卡","安全码","安全碼"],"names":["card"]},
  {"kind":"code","phrases":["otp","totp","2 fa","m fa","one time code","verification code","authentication code","authenticator code","sms code","recovery code","backup code","digit code","验证码","驗證碼","动态码"],"names":[]},
] as const;
