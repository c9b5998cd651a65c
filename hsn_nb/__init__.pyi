from .api import blind_test as blind_test
from .api import evaluate_topics as evaluate_topics
from .api import summarize as summarize
from .api import sweep as sweep
from .core.errors import InputError as InputError
from .evaluation.blind_test import analyse_blind_test as analyse_blind_test
from .evaluation.keyword_metrics import evaluate_keywords as evaluate_keywords
from .graphs.measures import MEASURES as MEASURES
from .graphs.measures import centrality as centrality
from .keywords.candidates import Candidates as Candidates
from .keywords.extraction import extract_keywords as extract_keywords
from .keywords.extraction import word_network as word_network
from .keywords.supervised.training import load_ranker as load_ranker
from .keywords.supervised.training import train_keywords as train_keywords
from .nlp.annotation import annotate as annotate
from .readers.arxiv import fetch_arxiv as fetch_arxiv
from .readers.paths import Text as Text
from .readers.samples import load_sample as load_sample
from .readers.documents import read_documents as read_documents
from .results.extraction import extract_topics as extract_topics
from .results.result import Result as Result
from .results.result import load as load
from .views import charts as charts
from .views.explorer import explore as explore
from .views.playground import explore_keywords as explore_keywords
from .views.report import report as report

__version__: str
