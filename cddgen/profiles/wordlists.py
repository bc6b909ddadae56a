"""The little English that cleaning needs and cannot learn from one file."""

import re


def words(text: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in text.split())


# Whole entries that say nothing of skills.
FILLER = re.compile(
    r"(please |pls |kindly )?(see|refer|read|check|as per|as listed|as mentioned|listed|mentioned)"
    r"( (to|in|the|our|full|job|position|above|below|attached|descriptions?|details?|overview|jd"
    r"|resume|cv|posting|requirements?|summary|for|more|skills))*"
    r"|n/?a|none|null|nil|nan|tbd|tba|etc|unknown|others?|various|misc|yes|no|not (applicable"
    r"|available|specified|provided|listed|required)|(job )?description|(as )?(above|below)"
    r"|(telecommuting|travel) (not )?(available|required)\b.*|#(name|ref|value|n/a)\W*"
    r"|(full|part)[ -]?time|contract( (to hire|w2|independent|corp\S*))?|c2[ch]( \S+)?|w2|permanent"
    r"|(is )?(preferred|required|desired|mandatory|optional|must|a? ?plus|minimum|equivalent)"
    r"|exp|experienced?|hands[ -]on|skills?|knowledge|and|or|e\.?g|i\.?e|s"
    r"|[\d\W]*(years?|yrs?|months?)?"
)
# An entry that holds one of these is a piece of a sentence.
PROSE = re.compile(
    r"\b(with|years?|yrs?|must|should|will|is|are|be|have|has|had|i|we|you|our|my|able|ability"
    r"|strong|excellent|good|solid|proven|proficient|proficiency|familiar|familiarity|expertise"
    r"|expert|understanding|preferred|preferably|required|desired|using|including|such as|a plus"
    r"|hands[ -]on|knowledge (of|in|on)|exp|experienced)\b(?![/.-]\w)"
    r"|(?<!user )(?<!customer )(?<!client )(?<!employee )\bexperience\b(?! (design|manager))"
    r"|\w knowledge$"
)
# Skills that are also ordinary words. In prose, each needs a sign that the skill is meant.
AMBIGUOUS = words(
    """access ant apex backbone bamboo basic bootstrap chef cucumber dart eclipse elm ember epic
    excel exchange express flash flask foundation go gulp grunt hive illustrator impala lean less
    make net node notion office outlook pig premiere puppet rally
    react remedy rest ruby rust salt san sap shell sketch slack soap solid spark spring storm
    sun swift swing teams unity vagrant windows word workday zoom"""
)
# These stand in lists, but in a sentence they name no skill.
VAGUE = words(
    """a about account accounts admin administration advanced agency all also an analysis analytical
    analyze and any app application applications apps architecture area as assessment associate at
    automated back background bachelor bachelors based be benefits best bs build
    business by ca can candidate career case certification certifications certified change client
    clients code company complex compliance components computer computers configuration consulting
    content contract control controls core corporate creative customer customers data degree deliver
    delivery deploy deployment design designing desktop detail develop developing development
    devices digital direct documentation domain education energy end engineering enterprise
    environment environments equipment etc excellent execution experience federal field financial
    for framework frameworks from front full functional general global government group growth
    hardware help high ibm implement implementation implementing in industry information
    infrastructure install installation integration integrations interface interfaces internet is it
    it_skills job knowledge language languages lead level libraries life lifecycle local maintenance
    manage management managing manual master masters materials medical methodologies methodology
    metrics microsoft mid migration mobile model modeling models modules monitoring ms must network
    networks new of on online open operation operational operations or organization oral
    performance phone plan planning platform platforms plus policies policy position principal
    procedures process processes processing product production products professional program
    programming programs project projects protocol protocols quality release remote report reports
    required requirement requirements research resource resources risk science scripts senior
    server servers service services site skill skills software solution solutions specification
    specifications sr stack standards state strategic strategy strong support system systems team
    tech technical technologies technology test tests the to tool tools training travel up upgrade
    us usa user users verbal video voice we web with work workflow writing written years you
    bachelor's_degree bachelors_degree master's_degree masters_degree college_degree diagnose
    google hybrid iterative visual"""
)
# A name that ends in one of these is a job, and in a sentence it is not a skill.
ROLES = words(
    """administrator analyst architect consultant coordinator designer developer director engineer
    executive lead manager officer programmer recruiter scientist specialist supervisor technician
    tester writer admin"""
)
# These end in "s" but are not the plural of the name without it.
NOT_PLURALS = words("https windows teams rails pandas futures securities news canvas sheets")
