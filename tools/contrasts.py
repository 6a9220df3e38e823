"""FAQs whose entries differ in one word, number or negation, made from frames and fillers."""

import itertools

# Each frame lists ways to ask the same thing. The first is the one that an FAQ would print.
_SERVICE_FRAMES = [
    "how do i activate {}|how to activate {}|i want to turn on {}|steps for activating {}",
    "how do i deactivate {}|how to deactivate {}|i want to turn off {}|how can i stop {}",
    "what is {}|what does {} mean|explain {}|tell me what {} is",
    "what are the charges for {}|how much does {} cost|{} charges|what is the fee for {}",
    "who is eligible for {}|who can get {}|eligibility for {}|do i qualify for {}",
    "why is {} not working|{} is not working|{} doesn't work|problem with {}",
    "what is the maximum limit on {}|maximum limit for {}|{} upper limit|highest limit of {}",
    "what is the minimum limit on {}|minimum limit for {}|{} lower limit|lowest limit of {}",
    "is {} safe|how secure is {}|is it safe to use {}|any risk in {}",
    "can i use {} abroad|does {} work in other countries|{} overseas|using {} outside the country",
]
_SERVICES = (
    "call forwarding|call waiting|international roaming|voice mail|caller tunes|mobile banking|"
    "internet banking|contactless payment|auto debit|overdraft protection|paperless billing|"
    "data sharing|parental control|two step verification|email alerts|wifi calling|cash advance"
)
_PAPER_FRAMES = [
    "how do i apply for {}|how to get {}|procedure to apply for {}|i need {}",
    "where do i submit {}|where to hand in {}|where should {} be sent|address for sending {}",
    "when do i submit {}|last date for {}|when is {} due|deadline to submit {}",
    "how do i renew {}|how to renew {}|{} renewal|{} has expired how do i extend it",
    "how do i cancel {}|how to cancel {}|cancellation of {}|i want to withdraw {}",
    "i have received {} what next|got {} what do i do now|what to do after receiving {}",
    "i have not received {}|didn't get {}|{} has not arrived|never received {}",
    "which documents are required for {}|documents needed for {}|what papers do i need for {}",
    "what should i do if i lose {}|i lost {}|{} is missing what to do|misplaced {}",
]
_PAPERS = (
    "form 16|form 18|form 26|form 60|form 61|form 1120|form 1128|form 720|form 730|"
    "a birth certificate|a death certificate|a marriage certificate|a driving licence|"
    "a fishing licence|an import permit|an export permit|a class 2 permit|a class 3 permit"
)
_PLACE_FRAMES = [
    "the capital of {} is|capital of {}|what is the capital city of {}|name the capital of {}",
    "what is the currency of {}|currency of {}|which money is used in {}|{} currency",
    "the largest city in {} is|biggest city of {}|which is the largest city in {}",
    "the smallest state in {} is|smallest state of {}|which state of {} is the smallest",
    "who was the first president of {}|first president of {}|name the 1st president of {}",
    "do i need a visa to visit {}|is a visa required for {}|visa for {} needed or not",
    "what is the best time to visit {}|best season for {}|when should i travel to {}",
    "which language is spoken in {}|language of {}|what do people speak in {}",
]
_PLACES = (
    "kenya|ghana|peru|chile|nepal|vietnam|norway|poland|austria|australia|niger|nigeria|zambia|"
    "gambia|iran|iraq|mexico|portugal|slovakia|slovenia|mongolia|uruguay"
)
_ILLNESS_FRAMES = [
    "what are the symptoms of {}|signs of {}|how do i know if i have {}|{} symptoms",
    "how is {} treated|treatment for {}|what is the cure for {}|how to treat {}",
    "how is {} spread|how does {} spread|how do you catch {}|is {} contagious",
    "what causes {}|cause of {}|why do people get {}|reason for {}",
    "how can {} be prevented|how to prevent {}|how do i avoid {}|prevention of {}",
    "is there a vaccine against {}|vaccine for {}|can i be vaccinated for {}",
    "how is {} diagnosed|test for {}|how do doctors detect {}|diagnosis of {}",
    "what is {}|tell me about {}|meaning of {}|what exactly is {}",
]
_ILLNESSES = (
    "measles|mumps|rabies|tetanus|typhoid|dengue|yellow fever|hepatitis a|hepatitis b|asthma|"
    "type 1 diabetes|type 2 diabetes|pneumonia|leprosy|scabies|polio|hypertension|hypotension"
)
_DISH_FRAMES = [
    "how to prepare {}|how to make {}|recipe for {}|how do i cook {}",
    "how long does {} keep|shelf life of {}|how many days can i store {}",
    "how many calories are in {}|calories in {}|is {} fattening",
]
_DISHES = (
    "tomato soup|onion soup|lentil soup|lemon rice|fried rice|coconut rice|chicken curry|"
    "fish curry|egg curry|mango pickle|lime pickle|banana bread|corn bread|apple pie|carrot cake"
)


def contrast_questions() -> list[list[list[str]]]:
    """Return, for each topic, each question's wordings."""
    topics = [
        (_SERVICE_FRAMES, _SERVICES),
        (_PAPER_FRAMES, _PAPERS),
        (_PLACE_FRAMES, _PLACES),
        (_ILLNESS_FRAMES, _ILLNESSES),
        (_DISH_FRAMES, _DISHES),
    ]
    return [
        [
            frame.replace("{}", filler).split("|")
            for frame, filler in itertools.product(frames, fillers.split("|"))
        ]
        for frames, fillers in topics
    ]
