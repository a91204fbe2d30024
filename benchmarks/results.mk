# The command behind each file of results/. `make results` makes them all again, which takes days on a CPU, and
# `make -B results/NAME.json` one; gpu.json, which needs a card, is made only so. Runs resume in $(RUNS).
# A benchmark's docstring names the peers that it needs.
RUNS ?= runs
SEEDS := 0 1 2
RUN = $(RUNS)/$(basename $(@F))
RECIPE = $(BIN)/accelerate launch recipes/$(1).py --overwrite --output-dir $(RUN)
QUICK = $(call RECIPE,$(1)) --quick
KEEP = cp $(RUN)/results.json $@
BENCHMARK = $(BIN)/python benchmarks/$(1).py $(2) > $@
ONE_THREAD := OMP_NUM_THREADS=1 NUMBA_NUM_THREADS=1
TEACHER = $(RUNS)/slavic_best_seed0/best
STUDENT = $(call RECIPE,slavic_small) --model $(TEACHER)
MINILM := sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
FEW := --parallel-sentences 1000 --test-words 10000

.PHONY: results
.DELETE_ON_ERROR:

results: install
	$(MAKE) --always-make $$(git ls-files results ':!results/gpu.json')
	$(BIN)/python -m benchmarks.tables

results/slavic_best_seed%.json:
	$(call RECIPE,slavic_best) --seed $* && $(KEEP)
results/slavic_more_words.json:
	$(call RECIPE,slavic_best) --donor-words 64000 --batch-pieces 768 && $(KEEP)
results/masakhaner_seed%.json: results/masakhaner.json ;
results/masakhaner.json:
	rm -rf $@ $(RUN) && $(BIN)/python benchmarks/masakhaner.py $(RUN) $(SEEDS)
results/masakhaner_wechsel.json:
	$(call RECIPE,masakhaner) --methods wechsel && $(KEEP)

results/labelling.json:
	rm -f $@ && $(BIN)/python benchmarks/labelling.py $(RUNS)/labelling --points default
results/spelling.json: | results/slavic_best_seed0.json
	$(call BENCHMARK,spelling,$(TEACHER))
results/going_on.json:
	$(BIN)/xlmr-transfer train --donors slavicner:cs,pl,ru --types PER LOC ORG --donor-words 24000 --donor-epochs 1 \
	    --development slavicner:cs,uk uner:ru --development-words 3000 --tests starter:cs --output-dir $(RUNS)/parent
	$(call BENCHMARK,going_on,$(RUNS)/parent/best $(RUNS)/going_on)
results/suggestion.json:
	$(BIN)/xlmr-transfer train --donors wikigold:en --types PER LOC ORG --donor-epochs 2 --model $(MINILM) \
	    --output-dir $(RUNS)/minilm-en
	rm -f $@ && $(BIN)/python benchmarks/suggestion.py $(RUNS)/minilm-en/best

results/embedding_paper.json:
	$(call BENCHMARK,embedding_paper,$(RUN))
results/surgery_pl.json:
	$(call QUICK,surgery_study) --donors slavicner:pl --methods baseline joint cognates wechsel-k5 guarded random \
	    && cp $(RUN)/pl/results.json $@
results/cognates.json:
	$(call BENCHMARK,cognates)

results/project_xlmr.json:
	$(call QUICK,project_xlmr) --parallel-sentences 500 --source-words 5000 && $(KEEP)
results/project_bilstm.json:
	$(call QUICK,project_bilstm) && $(KEEP)
results/project_sl_ntrex.json:
	$(call QUICK,project_bilstm) --target sl --tests bsnlp-2017:sl --parallel ntrex $(FEW) && $(KEEP)
results/project_sl_bible.json:
	$(call QUICK,project_bilstm) --target sl --tests bsnlp-2017:sl --parallel bible-nt $(FEW) && $(KEEP)
results/cheap_translation.json:
	$(call QUICK,cheap_translation) $(FEW) && $(KEEP)
results/bilstm_baseline.json:
	$(call QUICK,bilstm_baseline) --control-epochs 2 && $(KEEP)
results/projection_study.json:
	$(call QUICK,projection_study) --targets cs --parallel ntrex bible-nt --source-words 5000 \
	    --development slavicner:cs --tests bsnlp-2017:cs --test-words 24000 && cp $(RUN)/study.json $@
results/projection_%.json:
	$(call BENCHMARK,projection,$*)
results/alignment.json:
	$(ONE_THREAD) $(call BENCHMARK,alignment)
results/alignment_scaling.json:
	$(call BENCHMARK,alignment_scaling)

results/training.json:
	$(ONE_THREAD) $(call BENCHMARK,training)
results/training_f1.json:
	$(ONE_THREAD) $(call BENCHMARK,training_f1,$(SEEDS))
results/freezing.json:
	rm -f $@ && $(ONE_THREAD) $(BIN)/python benchmarks/freezing.py FacebookAI/xlm-roberta-base 6x1e-4 0x5e-5
	$(ONE_THREAD) $(BIN)/python benchmarks/freezing.py $(MINILM) 6x1e-4 6x4e-4 0x5e-5 0x1e-4 0x2e-4 0x4e-4
results/gpu.json:
	$(call BENCHMARK,gpu)
results/slavic_small.json: | results/slavic_best_seed0.json
	$(STUDENT) && cp $(RUN)/distillation.json $@
results/slavic_small_one_layer.json: | results/slavic_best_seed0.json
	$(STUDENT) --layers 1 --epochs 1 --batch-pieces 2048 && cp $(RUN)/distillation.json $@
results/tagging.json: | results/slavic_small.json results/slavic_small_one_layer.json
	rm -rf $(RUN) && $(BIN)/xlmr-transfer export $(TEACHER) -o $(RUN)
	$(ONE_THREAD) $(call BENCHMARK,tagging,$(TEACHER) $(RUN) $(RUNS)/slavic_small $(RUNS)/slavic_small_one_layer)
results/records.json:
	$(ONE_THREAD) $(call BENCHMARK,records)
results/scoring.json:
	$(ONE_THREAD) $(call BENCHMARK,scoring)
results/streaming.json:
	$(ONE_THREAD) $(call BENCHMARK,streaming)
