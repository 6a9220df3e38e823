"""The cases are model-written. Braces mark what must be hidden."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smsfaq.text.masking import MASK, mask

HIDDEN = """
my pin is {4821} | otp {739201} | cvv {123} | password is {Summer24!} | {4111,1111,1111,1111}
PIN:{4821} | pin={4821} | pin{4821} | mypin {4821} | p1n {4821} | P.I.N {4821} | pinn iz {4821}
m-pin {4821} nt wrking | my pin no. is {4821} | pin #{4821} | pin - {4821} | pin "{4821}"
{4821} is my pin | {739201} is the otp u sent | {123} is my cvv | cvv2 {123} | code{3821}
i forgot my pin at the bank and i think it was {4821} | change pin from {4821} to {9930}
old pin {1111} new pin {2222} | pin {4 8 2 1} | pin {4-8-2-1} | pin {48 21} | pin {4.8.2.1}
pin {four eight two one} | pin is {forty eight twenty one} | pin {4 eight 2 one}
pin {double four two one} | pin is {four thousand eight hundred and twenty one} | pin {2019}
pin {४८२१} | pin {٤٨٢١} | ＰＩＮ {４８２１} | pin {৪৮২১} | मेरा पिन {४८२१} है | ओटीपी {739201} आया
पिन {चार आठ दो एक} | mera pin {char aath do ek} hai | मेरा पासवर्ड {Gulab@12} है
mi clave es {4821} | mi contraseña es {girasol} | el código es {739 201} | nip {cuatro ocho dos uno}
mon mot de passe est {Soleil24} | mon code secret est {4821} | mdp: {chaton} | cryptogramme {123}
minha senha é {flamengo} | senha {4821} | mein Passwort ist {Sonne!23} | Geheimzahl {4821}
meine PIN lautet {vier acht zwei eins} | TAN {482193}
the 3 digits on the back of my card are {123}
pwd {hunter2} | pw: {sunshine} | my password is {sunshine} | password {qwerty} | p@ssw0rd {abc123}
paswrd iz {mango77} y cant i login | {Summer24!} is my password | pass {abc123} | pass {4821}
password is {blue horse battery} and it fails | password is {password123} | password={p@$$}
i changed my password to {dragon} but it fails | password {MyDog} fails | password {"sunshine"}
my password for the portal is {Summer24} | passcode {0000} | puk {12345678} | otp is {A7K9}
my pin is {4821} do i need a new one | pin {4821} sent 500 shillings | otp {739201}, form 1040
{4821} | {739201} | {739 201} | {4 8 2 1} | its {4821} | {4821} thanks | {four eight two one}
{४८२१}
{Summer24!} | {G-739201} | {A7K9Q2} | {739201} is not working | dial *{99*4821}#
{4111 1111 1111 1111} | card {4111;1111;1111;1111} lost | {4111, 1111, 1111, 1111}
{4111:1111:1111:1111} | card {4111    1111    1111    1111} | {4111~1111~1111~1111} cvv {123}
call {+254 712 345 678} | ring {(555) 010-0777} now | on {0712345678} pls | born {12/03/1990}
its {zero seven one two three four five six seven eight} | mail {jo.b+x@example.org} now
iban {GB82 WEST 1234 5698 7654 32} is mine | {DE89370400440532013000} | {nl91 abna 0417 1643 00} ok
to {FR14 2004 1010 0505 0001 3M02 606} | pan {ABCDE1234F} lost | ref {QGH7XK2P9L} failed
use {7392} to verify | atmpin {4821} | my password for email is {sunshine} | yes {4821}
i got {7392}
{sunshine} is my password | user jo password {sunshine} | password is {summer 24} | pin {④⑧②①}
pin is {4,8,2 and 1} | pin {foureighttwoone} | a senha do banco é {flamengo} | pin is {O821}
mera password {gulab} hai | मेरा पासवर्ड {गुलाब} है | my password is not {Summer24!} | pin's {4821}
i typed {Summer24!} and it wont log in | login john / {Summer24!} | cant sign in with {mango77}
i entered {4821} but atm says wrong | the 3 digits on the back are {123} | digits behind it {123}
my password is {correct horse battery} | pw: {strong green tiger} | my memorable word is {tiger}
dob {12/03/2026} | she was born on {3.4.25} | jo smith {1990-03-12} | {12/03/2026} | id {12.345.678}
call {712,345,678} | pin {1,250,000} | forgot my pin, maybe {4.8.21}
"""
KEPT = """
loan of 1,250,000 | loan of 12,50,000 | owe 1,234,567.50 | paid on 12/03/2026 | due 2026-03-12
pin blocked on 12/03/2026 | cant log in since 2019 | i entered 500 shillings | back pain, sugar 250
my password is correct but it fails | password is wrong kindly assist | password is wrong every time
my password is no longer valid | i paid 2500 for a pin | 120/80 130/90 | 100,000 | password kya hai
password for the portal is not working | where is my password | otp delayed by 10mins | hba1c
form 1040 | 32 weeks | 500 shillings | pin is blocked | password is not working | 1 | 2. | 911 | 32
i am 32 weeks pregnant | pin blocked after 3 tries | is the pin 4 digits | pin is 4 or 6 digits?
forgot pin and sent 5000 shillings | ksh 5000 sent with the wrong pin | new pin is 500 shillings?
pin for form 1040 | no pin since 2019 | error code 4031 | zip code 90210 | código postal 28001
dial *334# to change pin | *1234# | otp not received for 30 minutes | my password is wrong
pasword iz blokd | password is nt wrking | password is expired | password is too short
password reset | password help | forgot password | i forgot my password yesterday | password?
what is my password | what is a password manager | how do i change my password to a new one
password isn't working | password: forgot it | my password was stolen | password is the same
i forgot my password. kindly assist | reset password 2morrow | need a password to login
mi contraseña es incorrecta | mi clave no funciona | mon mot de passe est bloqué | senha errada
mein Passwort ist falsch | mein Passwort ist nicht gültig | मेरा पासवर्ड गलत है | पिन भूल गया
password bhul gaya | 1,000,000 shillings | 500-1000 shillings | send 150000 to mum | rs 123456
open 9:00-17:00? | fees for 2023-2024 | form 1040, 1041 | bp is 140/90 | bp 140/100 | fever 39.5
covid19 | 32weeks | 500ksh | form1040 | amoxicillin500mg | take 1000 mg | pls wat2do4baby | h1n1
baby is 3200 grams | is 1040 the right form | spinning 1234 | shopping for 2500 | bus pass for 2025
one or two tablets | five hundred shillings | pins and needles for 2 days | can i pass the 2024 exam
code of conduct | what is cvv | 2fa is not working | windows 2000 password | paybill 247247 pin
"""


def cases(block):
    return [case for line in block.strip().splitlines() for case in line.split(" | ")]


@pytest.mark.parametrize("case", cases(HIDDEN) + cases(KEPT))
def test_secrets_go_and_the_rest_stays(case):
    expected = re.sub(r"\{.*?\}", MASK, case)
    assert mask(re.sub("[{}]", "", case)) == expected == mask(expected)


def test_every_name_hides_every_way_to_write_a_code():
    names = ["pin", "OTP", "pswd", "passcode", "contraseña", "mot de passe", "Kennwort", "पिन"]
    values = ["4821", "4 8 2 1", "48/21", "٤٨٢١", "four-eight-two-one", "4\u200b8\u200b21"]
    frames = ["{n} {v}", "{n}:{v}", "my {n} is {v} pls", "{v} is my {n}", "{n}\n{v}", "{n} ({v})"]
    for name, value, frame in ((n, v, f) for n in names for v in values for f in frames):
        assert mask(frame.format(n=name, v=value)) == frame.format(n=name, v=MASK)


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from(re.findall(r"\w+|\W", HIDDEN + KEPT) + [MASK, " "] * 200) | st.characters(),
        max_size=14,
    ).map("".join)
)
def test_masking_twice_changes_nothing(text):
    assert mask(mask(text)) == mask(text)


@pytest.mark.parametrize("piece", ["pin ", "1 ", "a", "a@", "password is ", "pw:", " ", "#", "a1"])
def test_a_long_text_is_read_to_its_end(piece):
    assert mask(piece * 5000 + " my pin is 4821").endswith(MASK)
