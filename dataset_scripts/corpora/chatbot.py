from dataset_scripts.corpora import transcribed
from dataset_scripts.corpora.corpus import Corpus

CORPUS = Corpus(
    title="Chatbot intents, clean and transcribed",
    about=f"Questions about public transport in Munich, labelled by Braun et al. {transcribed.ABOUT}",
    repository=transcribed.REPOSITORY,
    license_id="cc-by-sa-3.0",
    license="CC BY-SA 3.0. The repository that holds the transcripts is under the MIT licence.",
    citation="Braun, Hernandez Mendez, Matthes and Langen (2017). Evaluating Natural Language Understanding Services "
    f"for Conversational Question Answering Systems. SIGDIAL.\n\n{transcribed.CITATION}",
    configs=transcribed.configs("nlu_eval/chatbotcorpus", "chatbot", ["DepartureTime", "FindConnection"]),
)
