# nbdev renders a copy of nbs/, whose own _quarto.yml includes this file. Paths start there.
project:
  type: website
  output-dir: _docs
  pre-render: ../tools/vega_bundle.py
  resources: [vega.js, assignments/checks.py]

format:
  html:
    theme: default # the Bootswatch themes fetch their fonts from the web
    css: site.css
    toc: true
    tbl-colwidths: false
    html-math-method: mathml
    include-in-header:
      text: <script src="/vega.js"></script>
    include-after-body: # Quarto's folded answers are not buttons, so the keyboard cannot open them
      text: |
        <script>
        for (const header of document.querySelectorAll(".callout-header[data-bs-toggle]")) {
          header.tabIndex = 0;
          header.setAttribute("role", "button");
          header.addEventListener("keydown", (event) => {
            if (event.key !== "Enter" && event.key !== " ") return;
            event.preventDefault();
            header.click();
          });
        }
        </script>

website:
  title: hsn_nb
  search: true
  page-navigation: true
  sidebar:
    style: docked
    search: true
    collapse-level: 1
    contents:
      - { text: Home, href: index.ipynb }
      - reference/installation.qmd
      - { section: Tutorials, contents: "tutorials/*" }
      - section: Course
        contents:
          - teaching/course.qmd
          - { section: Assignments, contents: "assignments/*.ipynb" }
          - teaching/classes.qmd
          - teaching/glossary.qmd
          - teaching/bibliography.qmd
          - teaching/papers.qmd
      - section: Reference
        contents:
          - reference/api.ipynb
          - reference/cli.ipynb
          - reference/inputs.qmd
          - reference/formats.qmd
          - reference/statistics.qmd
          - reference/limits.qmd
          - { section: Benchmarks, href: reference/benchmarks/index.qmd, contents: "reference/benchmarks/*" }
          - reference/cite.qmd
          - reference/contributing.qmd
      - { section: "00 Core", contents: "00_core/**" }
      - { section: "01 Cleaning", contents: "01_cleaning/**" }
      - { section: "02 Readers", contents: "02_readers/**" }
      - { section: "03 NLP", contents: "03_nlp/**" }
      - { section: "04 Phrases", contents: "04_phrases/**" }
      - { section: "05 Groups", contents: "05_groups/**" }
      - { section: "06 Graphs", contents: "06_graphs/**" }
      - { section: "07 Vectors", contents: "07_vectors/**" }
      - { section: "08 Keywords", contents: "08_keywords/**" }
      - { section: "09 Topic models", contents: "09_topic_models/**" }
      - { section: "10 Labeling", contents: "10_labeling/**" }
      - { section: "11 Statistics", contents: "11_statistics/**" }
      - { section: "12 Evaluation", contents: "12_evaluation/**" }
      - { section: "13 Results", contents: "13_results/**" }
      - { section: "14 Training", contents: "14_training/**" }
      - { section: "15 Views", contents: "15_views/**" }
      - { section: "16 Interfaces", contents: "16_interfaces/**" }
