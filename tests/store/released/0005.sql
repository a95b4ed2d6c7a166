BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0005');
CREATE TABLE annotator (
	id INTEGER NOT NULL, 
	campaign_id INTEGER NOT NULL, 
	name VARCHAR NOT NULL, 
	created_at DOUBLE NOT NULL, 
	batch INTEGER NOT NULL, 
	batch_items INTEGER NOT NULL, 
	lease_ends DOUBLE, 
	judged INTEGER NOT NULL, 
	cursor INTEGER NOT NULL, 
	excluded_at DOUBLE, 
	excluded_reason VARCHAR, 
	CONSTRAINT pk_annotator PRIMARY KEY (id), 
	CONSTRAINT fk_annotator_campaign_id FOREIGN KEY(campaign_id) REFERENCES campaign (id), 
	CONSTRAINT uq_annotator_campaign_id_name UNIQUE (campaign_id, name)
);
INSERT INTO "annotator" VALUES(1,1,'ann',1.79823736168507552143e+09,6,2,NULL,13,2147483647,NULL,NULL);
INSERT INTO "annotator" VALUES(2,1,'bo',1.7982373616850764751e+09,5,2,NULL,11,2147483647,NULL,NULL);
INSERT INTO "annotator" VALUES(3,1,'cy',1.79823736168507719037e+09,1,3,1.79823916177475166323e+09,0,1,NULL,NULL);
INSERT INTO "annotator" VALUES(4,1,'di',1.7982373616850776672e+09,1,3,NULL,3,0,1798237361.76535,'simulated carelessness');
INSERT INTO "annotator" VALUES(5,1,'judge',1.79823736195053482051e+09,0,0,NULL,0,0,NULL,NULL);
INSERT INTO "annotator" VALUES(6,2,'ann',1.79823736216004538535e+09,1,6,NULL,6,2147483647,NULL,NULL);
INSERT INTO "annotator" VALUES(7,2,'bo',1.79823736216004610062e+09,1,6,NULL,6,2147483647,NULL,NULL);
CREATE TABLE campaign (
	id INTEGER NOT NULL, 
	name VARCHAR NOT NULL, 
	state VARCHAR NOT NULL, 
	protocol VARCHAR NOT NULL, 
	settings VARCHAR NOT NULL, 
	salt VARCHAR NOT NULL, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT pk_campaign PRIMARY KEY (id), 
	CONSTRAINT ck_campaign_state CHECK (state IN ('open', 'paused', 'closed')), 
	CONSTRAINT uq_campaign_name UNIQUE (name)
);
INSERT INTO "campaign" VALUES(1,'news','open','{"name":"gae","title":"Grammar Accuracy Evaluation","instructions":"Read the source, then the translation. Mark each category in which the translation has at least one flaw, and leave the others alone.\n\nJudge each translation by itself. Wording that differs from what you would write is no flaw, as long as it is correct and keeps the meaning. Put each flaw in the one category that fits it best.","questions":[{"text":"Article","criterion":"An article is missing, is there without need, or has the wrong form or definiteness.","example":{"source":"Sie hat einen Regenschirm gekauft.","flawed":"She bought a umbrella.","clean":"She bought an umbrella.","source_language":"de","target_language":"en"},"id":"article","type":"flaw","min":1,"max":5,"labels":[],"options":[],"for_target":{}},{"text":"Vocabulary","criterion":"A word or phrase means something other than the source does, or does not fit the words around it. A fitting synonym is no flaw.","example":{"source":"Wir saßen auf einer Bank im Park.","flawed":"We sat on a bank in the park.","clean":"We sat on a bench in the park.","source_language":"de","target_language":"en"},"id":"vocabulary","type":"flaw","min":1,"max":5,"labels":[],"options":[],"for_target":{}},{"text":"Singular or plural","criterion":"A noun is singular where the source means several, or plural where it means one. Where the target language may leave number unmarked, doing so is no flaw.","example":{"source":"Die Fenster sind offen.","flawed":"The window is open.","clean":"The windows are open.","source_language":"de","target_language":"en"},"id":"number","type":"flaw","min":1,"max":5,"labels":[],"options":[],"for_target":{}},{"text":"Spelling","criterion":"A word has letters that are wrong, missing or in excess, or is not a word at all.","example":{"source":"Das Paket kommt morgen an.","flawed":"The parcel arives tomorrow.","clean":"The parcel arrives tomorrow.","source_language":"de","target_language":"en"},"id":"spelling","type":"flaw","min":1,"max":5,"labels":[],"options":[],"for_target":{}},{"text":"Missing words","criterion":"Something that the source says has no counterpart in the translation. A missing article or particle belongs to the first category instead.","example":{"source":"Der letzte Zug fährt um zehn.","flawed":"The train leaves at ten.","clean":"The last train leaves at ten.","source_language":"de","target_language":"en"},"id":"missing","type":"flaw","min":1,"max":5,"labels":[],"options":[],"for_target":{}},{"text":"Added words","criterion":"The translation says something that the source does not, or repeats words. Words that the target grammar requires are no flaw.","example":{"source":"Er trinkt Tee.","flawed":"He drinks green tea.","clean":"He drinks tea.","source_language":"de","target_language":"en"},"id":"added","type":"flaw","min":1,"max":5,"labels":[],"options":[],"for_target":{}},{"text":"Word order","criterion":"Words stand in an order that the target language does not allow.","example":{"source":"Ich habe den Brief gelesen.","flawed":"I have the letter read.","clean":"I have read the letter.","source_language":"de","target_language":"en"},"id":"order","type":"flaw","min":1,"max":5,"labels":[],"options":[],"for_target":{}},{"text":"Tense","criterion":"A verb places the event at another time than the source does.","example":{"source":"Das Museum öffnete im Mai.","flawed":"The museum will open in May.","clean":"The museum opened in May.","source_language":"de","target_language":"en"},"id":"tense","type":"flaw","min":1,"max":5,"labels":[],"options":[],"for_target":{}},{"text":"Sentence structure","criterion":"The clauses relate to each other differently than in the source, or do not add up to a sentence. Another construction with the same meaning is no flaw.","example":{"source":"Wir blieben zu Hause, weil es regnete.","flawed":"It rained because we stayed at home.","clean":"We stayed at home because it rained.","source_language":"de","target_language":"en"},"id":"structure","type":"flaw","min":1,"max":5,"labels":[],"options":[],"for_target":{}}]}','{"source_language":"en","target_language":"de","judgments_per_item":2,"sample":null,"seed":1,"batch_size":3,"lease_minutes":30.0,"merge_identical":true,"show_references":false,"phenomena":[],"automatic_answers":false,"audit_rate":0.1,"consensus":"majority","adjudication":{"queue":"all","min_confidence":0.65,"allow_own_items":false,"automatic_extra":false,"max_extra":2},"quality":{"known_answers":"known.csv","check_rate":0.2,"repeat_rate":0.0,"planted_rate":0.0,"planted":{},"stop_flagged":false},"training":{"practice":null,"qualification":null,"pass_mark":0.7,"attempts":2},"crowd":{"consent":"I agree.","platform":null,"id_parameter":null,"completion_code":null,"screened_out_code":null,"no_work_code":null,"return_url":null}}','5b5a6872e3fc320b3d5f767b6c0678c1',1.79823736164271903042e+09);
INSERT INTO "campaign" VALUES(2,'probe','open','{"name":"yesno","title":"Yes/no test suite","instructions":"Each sentence tests one point of grammar or meaning. Read the question first, then the sentence and its translation, and answer that question only. A flaw elsewhere in the translation does not make the answer no.\n\nThe model translation and the samples show what earns a yes or a no. In a sample, (a/b) means a or b, and [c] may be left out. Other wording can earn a yes too.\n\nIf a question can be read in two ways, mark it as unclear, then give your best answer.","questions":[{"text":"Your answer","criterion":"Yes if the translation does what the question asks, whatever else is wrong with it.","example":null,"id":"answer","type":"yesno","min":1,"max":5,"labels":[],"options":[],"for_target":{}}]}','{"source_language":"de","target_language":"en","judgments_per_item":3,"sample":null,"seed":1,"batch_size":20,"lease_minutes":30.0,"merge_identical":true,"show_references":true,"phenomena":[],"automatic_answers":false,"audit_rate":0.1,"consensus":"majority","adjudication":{"queue":"all","min_confidence":0.65,"allow_own_items":false,"automatic_extra":false,"max_extra":2},"quality":{"known_answers":null,"check_rate":0.1,"repeat_rate":0.0,"planted_rate":0.0,"planted":{},"stop_flagged":false},"training":{"practice":null,"qualification":null,"pass_mark":0.7,"attempts":2},"crowd":{"consent":"","platform":null,"id_parameter":null,"completion_code":null,"screened_out_code":null,"no_work_code":null,"return_url":null}}','3f79f98fb44b091028185799b02d4417',1.79823736214778375627e+09);
CREATE TABLE handling (
	id INTEGER NOT NULL, 
	campaign_id INTEGER NOT NULL, 
	system_id INTEGER, 
	phenomenon VARCHAR NOT NULL, 
	modules JSON NOT NULL, 
	question VARCHAR NOT NULL, 
	options JSON NOT NULL, 
	answer VARCHAR NOT NULL, 
	other VARCHAR NOT NULL, 
	CONSTRAINT pk_handling PRIMARY KEY (id), 
	CONSTRAINT fk_handling_campaign_id FOREIGN KEY(campaign_id) REFERENCES campaign (id), 
	CONSTRAINT fk_handling_system_id FOREIGN KEY(system_id) REFERENCES system (id)
);
INSERT INTO "handling" VALUES(1,2,NULL,'Tense/Past','["tagger"]','How does your system handle this phenomenon?','["By rules written for it", "By dictionary entries", "Learned from training data", "Not at all"]','','');
CREATE TABLE hearing (
	adjudicator_id INTEGER NOT NULL, 
	item_id INTEGER NOT NULL, 
	postponed BOOLEAN NOT NULL, 
	changed_at DOUBLE NOT NULL, 
	CONSTRAINT pk_hearing PRIMARY KEY (adjudicator_id, item_id), 
	CONSTRAINT fk_hearing_adjudicator_id FOREIGN KEY(adjudicator_id) REFERENCES annotator (id), 
	CONSTRAINT fk_hearing_item_id FOREIGN KEY(item_id) REFERENCES item (id)
);
INSERT INTO "hearing" VALUES(5,6,1,1.7982373620582275391e+09);
CREATE TABLE item (
	id INTEGER NOT NULL, 
	campaign_id INTEGER NOT NULL, 
	segment_id INTEGER NOT NULL, 
	kind VARCHAR NOT NULL, 
	translation VARCHAR NOT NULL, 
	"key" VARCHAR NOT NULL, 
	target INTEGER NOT NULL, 
	extra INTEGER NOT NULL, 
	free INTEGER NOT NULL, 
	turn INTEGER NOT NULL, 
	CONSTRAINT pk_item PRIMARY KEY (id), 
	CONSTRAINT ck_item_kind CHECK (kind IN ('output', 'retired', 'check', 'training')), 
	CONSTRAINT ck_item_free CHECK (free >= 0 AND free <= target + extra), 
	CONSTRAINT fk_item_campaign_id FOREIGN KEY(campaign_id) REFERENCES campaign (id), 
	CONSTRAINT fk_item_segment_id FOREIGN KEY(segment_id) REFERENCES segment (id)
);
INSERT INTO "item" VALUES(1,1,1,'output','alpha 1','e06c86275c40991bf64ea8ff730742f6',2,0,0,5);
INSERT INTO "item" VALUES(2,1,1,'output','beta 1','29d2010212c8566632e334619a703e51',2,0,0,5);
INSERT INTO "item" VALUES(3,1,2,'output','alpha 2','955edfe8dc874467bbfed166237f9cfd',2,0,0,3);
INSERT INTO "item" VALUES(4,1,2,'output','beta 2','28ff7f027448e32271aeb2924e8edfde',2,0,0,3);
INSERT INTO "item" VALUES(5,1,3,'output','alpha 3','2b9085fd6345686356cbf4f3b023750d',2,0,0,4);
INSERT INTO "item" VALUES(6,1,3,'output','beta 3','f92d239389ca9a1b786f9f200d65f0b9',2,0,0,4);
INSERT INTO "item" VALUES(7,1,4,'output','alpha 4','a0bc70b5fb8703bcd90c6ec4b77b18af',2,0,0,0);
INSERT INTO "item" VALUES(8,1,4,'output','beta 4','29dcb874ea20f47496440638fd091461',2,0,0,0);
INSERT INTO "item" VALUES(9,1,5,'output','alpha 5','7cf54d9ecf855e9153e184f4a36d730b',2,0,0,2);
INSERT INTO "item" VALUES(10,1,5,'output','beta 5','3e5d8c0b68673b8d903066f9ecb256cb',2,0,0,2);
INSERT INTO "item" VALUES(11,1,6,'output','alpha 6','36240b8148b8c358ce5b0abd83eb5d4b',2,0,0,1);
INSERT INTO "item" VALUES(12,1,6,'output','beta 6','ef56436e2d532972e2207c78a2222e99',2,0,0,1);
INSERT INTO "item" VALUES(13,1,7,'check','文','633adb2058ca817362943baea995baf6',0,0,0,0);
INSERT INTO "item" VALUES(14,2,8,'output','right a1','dd7bba5e1879af630dfc6d9e14ee710e',3,0,1,1);
INSERT INTO "item" VALUES(15,2,9,'output','wrong a2','684ffb0a3288fba0db10fb577211ee85',3,0,1,0);
INSERT INTO "item" VALUES(16,2,9,'output','good a2','2a1864e7bb3498e7df6a3cfb05258d87',3,0,1,0);
INSERT INTO "item" VALUES(17,2,10,'output','wrong b1','ee34c4415fe95a590501d4e8ad6b35ed',3,0,1,3);
INSERT INTO "item" VALUES(18,2,11,'output','right c1','12b0914066029f5dc32fc620a0ac7c8e',3,0,1,2);
INSERT INTO "item" VALUES(19,2,11,'output','wrong c1','e517c252f7f5b85f287a3fbfbde18a2a',3,0,1,2);
CREATE TABLE judgment (
	id INTEGER NOT NULL, 
	item_id INTEGER NOT NULL, 
	annotator_id INTEGER NOT NULL, 
	showing INTEGER NOT NULL, 
	revision INTEGER NOT NULL, 
	answers VARCHAR NOT NULL, 
	origin VARCHAR NOT NULL, 
	purpose VARCHAR NOT NULL, 
	standing VARCHAR NOT NULL, 
	comment VARCHAR, 
	unclear BOOLEAN NOT NULL, 
	seconds DOUBLE, 
	request_id VARCHAR, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT pk_judgment PRIMARY KEY (id), 
	CONSTRAINT ck_judgment_showing CHECK ((showing = 0) = (purpose IN ('real', 'extra'))), 
	CONSTRAINT ck_judgment_origin CHECK (origin IN ('person', 'import', 'automatic', 'simulated')), 
	CONSTRAINT ck_judgment_purpose CHECK (purpose IN ('real', 'extra', 'check', 'repeat', 'training')), 
	CONSTRAINT ck_judgment_standing CHECK (standing IN ('counted', 'surplus', 'excluded', 'replaced')), 
	CONSTRAINT fk_judgment_annotator_id FOREIGN KEY(annotator_id) REFERENCES annotator (id), 
	CONSTRAINT fk_judgment_item_id FOREIGN KEY(item_id) REFERENCES item (id), 
	CONSTRAINT uq_judgment_item_id_annotator_id_showing_revision UNIQUE (item_id, annotator_id, showing, revision)
);
INSERT INTO "judgment" VALUES(1,7,4,0,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":1,"structure":1}','person','real','excluded',NULL,0,NULL,NULL,1.79823736175094294549e+09);
INSERT INTO "judgment" VALUES(2,8,4,0,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":1,"structure":1}','person','real','excluded',NULL,0,NULL,NULL,1.79823736175989198687e+09);
INSERT INTO "judgment" VALUES(3,13,4,1,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":1,"structure":1}','person','check','counted',NULL,0,NULL,NULL,1.79823736176312160492e+09);
INSERT INTO "judgment" VALUES(4,8,1,0,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":0,"structure":1}','person','real','counted',NULL,0,NULL,NULL,1.79823736179080033307e+09);
INSERT INTO "judgment" VALUES(5,7,1,0,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":1,"structure":1}','person','real','counted',NULL,0,NULL,NULL,1.79823736179409027092e+09);
INSERT INTO "judgment" VALUES(6,11,1,0,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":1,"structure":1}','person','real','counted',NULL,0,NULL,NULL,1.79823736180406737331e+09);
INSERT INTO "judgment" VALUES(7,12,1,0,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":0,"structure":1}','person','real','counted',NULL,0,NULL,NULL,1.79823736180816793443e+09);
INSERT INTO "judgment" VALUES(8,13,1,1,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":1,"structure":1}','person','check','counted',NULL,0,NULL,NULL,1.7982373618111174106e+09);
INSERT INTO "judgment" VALUES(9,9,1,0,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":1,"structure":1}','person','real','counted',NULL,0,NULL,NULL,1.79823736182005810731e+09);
INSERT INTO "judgment" VALUES(10,10,1,0,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":0,"structure":1}','person','real','counted',NULL,0,NULL,NULL,1.79823736182143735888e+09);
INSERT INTO "judgment" VALUES(11,4,1,0,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":0,"structure":1}','person','real','counted',NULL,0,NULL,NULL,1.79823736183598017687e+09);
INSERT INTO "judgment" VALUES(12,3,1,0,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":1,"structure":1}','person','real','counted',NULL,0,NULL,NULL,1.79823736183775305741e+09);
INSERT INTO "judgment" VALUES(13,6,1,0,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":0,"structure":1}','person','real','counted',NULL,0,NULL,NULL,1.7982373618469164371e+09);
INSERT INTO "judgment" VALUES(14,5,1,0,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":1,"structure":1}','person','real','counted',NULL,0,NULL,NULL,1.79823736184857082371e+09);
INSERT INTO "judgment" VALUES(15,1,1,0,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":1,"structure":1}','person','real','counted',NULL,0,NULL,NULL,1.79823736185907983786e+09);
INSERT INTO "judgment" VALUES(16,2,1,0,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":0,"structure":1}','person','real','replaced',NULL,0,NULL,NULL,1.79823736186128902434e+09);
INSERT INTO "judgment" VALUES(17,2,1,0,2,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":0,"tense":1,"structure":1}','person','real','counted','A correction; it''s
on two lines.',0,2.5,NULL,1.79823736186977386477e+09);
INSERT INTO "judgment" VALUES(18,11,2,0,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":1,"structure":1}','person','real','counted',NULL,0,NULL,NULL,1.79823736188783383366e+09);
INSERT INTO "judgment" VALUES(19,12,2,0,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":0,"structure":1}','person','real','counted',NULL,0,NULL,NULL,1.79823736188983821868e+09);
INSERT INTO "judgment" VALUES(20,13,2,1,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":0,"structure":1}','person','check','counted',NULL,0,NULL,NULL,1.79823736189577531815e+09);
INSERT INTO "judgment" VALUES(21,9,2,0,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":1,"structure":1}','person','real','counted',NULL,0,NULL,NULL,1.79823736190313768386e+09);
INSERT INTO "judgment" VALUES(22,10,2,0,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":1,"structure":1}','person','real','counted',NULL,0,NULL,NULL,1.7982373619101605415e+09);
INSERT INTO "judgment" VALUES(23,3,2,0,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":1,"structure":1}','person','real','counted',NULL,0,NULL,NULL,1.79823736191999363894e+09);
INSERT INTO "judgment" VALUES(24,4,2,0,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":1,"structure":1}','person','real','counted',NULL,0,NULL,NULL,1.79823736192311596873e+09);
INSERT INTO "judgment" VALUES(25,1,2,0,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":1,"structure":1}','person','real','counted',NULL,0,NULL,NULL,1.79823736193248820305e+09);
INSERT INTO "judgment" VALUES(26,2,2,0,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":1,"structure":1}','person','real','counted',NULL,0,NULL,NULL,1.79823736193434977536e+09);
INSERT INTO "judgment" VALUES(27,5,2,0,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":1,"structure":1}','person','real','counted',NULL,0,NULL,NULL,1.79823736194432306284e+09);
INSERT INTO "judgment" VALUES(28,6,2,0,1,'{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":1,"structure":1}','person','real','counted',NULL,0,NULL,NULL,1.79823736194660830497e+09);
INSERT INTO "judgment" VALUES(29,16,6,0,1,'{"answer":1}','person','real','counted',NULL,0,NULL,NULL,1.79823736217167735101e+09);
INSERT INTO "judgment" VALUES(30,15,6,0,1,'{"answer":0}','person','real','counted',NULL,0,NULL,NULL,1.79823736217412948612e+09);
INSERT INTO "judgment" VALUES(31,14,6,0,1,'{"answer":1}','person','real','counted',NULL,0,NULL,NULL,1.79823736217624807354e+09);
INSERT INTO "judgment" VALUES(32,18,6,0,1,'{"answer":1}','person','real','counted',NULL,0,NULL,NULL,1.79823736218704199789e+09);
INSERT INTO "judgment" VALUES(33,19,6,0,1,'{"answer":0}','person','real','counted',NULL,0,NULL,NULL,1.79823736218907761575e+09);
INSERT INTO "judgment" VALUES(34,17,6,0,1,'{"answer":0}','person','real','counted',NULL,0,NULL,NULL,1.7982373621906304359e+09);
INSERT INTO "judgment" VALUES(35,15,7,0,1,'{"answer":0}','person','real','counted',NULL,0,NULL,NULL,1.79823736220887184147e+09);
INSERT INTO "judgment" VALUES(36,16,7,0,1,'{"answer":1}','person','real','counted',NULL,0,NULL,NULL,1.79823736221390891075e+09);
INSERT INTO "judgment" VALUES(37,14,7,0,1,'{"answer":1}','person','real','counted',NULL,0,NULL,NULL,1.79823736221930074695e+09);
INSERT INTO "judgment" VALUES(38,18,7,0,1,'{"answer":1}','person','real','counted',NULL,0,NULL,NULL,1.79823736222071957585e+09);
INSERT INTO "judgment" VALUES(39,19,7,0,1,'{"answer":0}','person','real','counted',NULL,0,NULL,NULL,1.79823736222191739083e+09);
INSERT INTO "judgment" VALUES(40,17,7,0,1,'{"answer":0}','person','real','counted',NULL,0,NULL,NULL,1.79823736222414493554e+09);
CREATE TABLE known_answer (
	item_id INTEGER NOT NULL, 
	campaign_id INTEGER NOT NULL, 
	kind VARCHAR NOT NULL, 
	answers VARCHAR NOT NULL, 
	flawed BOOLEAN NOT NULL, 
	reason VARCHAR, 
	CONSTRAINT pk_known_answer PRIMARY KEY (item_id), 
	CONSTRAINT ck_known_answer_kind CHECK (kind IN ('file', 'ruling', 'planted', 'practice', 'qualification')), 
	CONSTRAINT fk_known_answer_campaign_id FOREIGN KEY(campaign_id) REFERENCES campaign (id), 
	CONSTRAINT fk_known_answer_item_id FOREIGN KEY(item_id) REFERENCES item (id)
);
INSERT INTO "known_answer" VALUES(13,1,'file','{"article":1,"vocabulary":1,"number":1,"spelling":1,"missing":1,"added":1,"order":1,"tense":1,"structure":0}',1,NULL);
CREATE TABLE member (
	annotator_id INTEGER NOT NULL, 
	campaign_id INTEGER NOT NULL, 
	joined BOOLEAN NOT NULL, 
	platform_id VARCHAR, 
	study_id VARCHAR, 
	session_id VARCHAR, 
	consented_at DOUBLE, 
	stage VARCHAR, 
	attempts INTEGER NOT NULL, 
	max_batches INTEGER, 
	batches INTEGER NOT NULL, 
	counted_to INTEGER NOT NULL, 
	ending VARCHAR, 
	CONSTRAINT pk_member PRIMARY KEY (annotator_id), 
	CONSTRAINT ck_member_ending CHECK (ending IN ('completed', 'screened_out', 'no_work')), 
	CONSTRAINT ck_member_stage CHECK (stage IN ('practice', 'qualification', 'work')), 
	CONSTRAINT fk_member_annotator_id FOREIGN KEY(annotator_id) REFERENCES annotator (id), 
	CONSTRAINT fk_member_campaign_id FOREIGN KEY(campaign_id) REFERENCES campaign (id), 
	CONSTRAINT uq_member_campaign_id_platform_id UNIQUE (campaign_id, platform_id)
);
INSERT INTO "member" VALUES(1,1,0,NULL,NULL,NULL,1.79823736169830036162e+09,NULL,0,NULL,0,0,NULL);
INSERT INTO "member" VALUES(2,1,0,NULL,NULL,NULL,1.79823736170830798149e+09,NULL,0,NULL,0,0,NULL);
INSERT INTO "member" VALUES(3,1,0,NULL,NULL,NULL,1.79823736171003770827e+09,NULL,0,NULL,0,0,NULL);
INSERT INTO "member" VALUES(4,1,0,NULL,NULL,NULL,1.79823736171519684787e+09,NULL,0,NULL,0,0,NULL);
CREATE TABLE metric (
	id INTEGER NOT NULL, 
	campaign_id INTEGER NOT NULL, 
	name VARCHAR NOT NULL, 
	lower_is_better BOOLEAN NOT NULL, 
	CONSTRAINT pk_metric PRIMARY KEY (id), 
	CONSTRAINT fk_metric_campaign_id FOREIGN KEY(campaign_id) REFERENCES campaign (id), 
	CONSTRAINT uq_metric_campaign_id_name UNIQUE (campaign_id, name)
);
INSERT INTO "metric" VALUES(1,1,'other',0);
INSERT INTO "metric" VALUES(2,1,'whole',0);
CREATE TABLE metric_score (
	metric_id INTEGER NOT NULL, 
	system_id INTEGER NOT NULL, 
	segment_id INTEGER NOT NULL, 
	value DOUBLE NOT NULL, 
	CONSTRAINT pk_metric_score PRIMARY KEY (metric_id, system_id, segment_id), 
	CONSTRAINT fk_metric_score_metric_id FOREIGN KEY(metric_id) REFERENCES metric (id), 
	CONSTRAINT fk_metric_score_segment_id FOREIGN KEY(segment_id) REFERENCES segment (id), 
	CONSTRAINT fk_metric_score_system_id FOREIGN KEY(system_id) REFERENCES system (id)
);
INSERT INTO "metric_score" VALUES(1,1,1,0.6);
INSERT INTO "metric_score" VALUES(1,2,1,0.5);
INSERT INTO "metric_score" VALUES(1,1,2,0.7);
INSERT INTO "metric_score" VALUES(1,2,2,0.6);
INSERT INTO "metric_score" VALUES(1,1,3,0.8);
INSERT INTO "metric_score" VALUES(1,2,3,0.7);
INSERT INTO "metric_score" VALUES(1,1,4,0.9);
INSERT INTO "metric_score" VALUES(1,2,4,0.8);
INSERT INTO "metric_score" VALUES(1,1,5,0.1);
INSERT INTO "metric_score" VALUES(1,2,5,0.9);
INSERT INTO "metric_score" VALUES(1,1,6,0.11);
INSERT INTO "metric_score" VALUES(1,2,6,0.1);
CREATE TABLE metric_statistics (
	system_id INTEGER NOT NULL, 
	metric VARCHAR NOT NULL, 
	digest VARCHAR NOT NULL, 
	packed BLOB NOT NULL, 
	CONSTRAINT pk_metric_statistics PRIMARY KEY (system_id, metric), 
	CONSTRAINT fk_metric_statistics_system_id FOREIGN KEY(system_id) REFERENCES system (id)
);
INSERT INTO "metric_statistics" VALUES(1,'bleu','8830fb8e79b24f9194e8a993673e70e1',X'7801636000030708C500A53FD843F9B82842EAA0F2A3E6E10840BA851F00ACC312B5');
INSERT INTO "metric_statistics" VALUES(2,'bleu','99d2334d2053df409c3242b1144e2a0a',X'7801636000030708C500A53FD843F9B82842EAA0F2A3E6E10840BA851F00ACC312B5');
INSERT INTO "metric_statistics" VALUES(1,'chrf','fa231dc22f0e4cf085a6b6f368391929',X'780163600001090730C5A002A53FD843F82250BE1294868832300840F90A68E21C50BE0C9A3803940FB387010AD0ED8189C3D48DBA071222B078180D1F580840E8C19F7E00047E2461');
INSERT INTO "metric_statistics" VALUES(2,'chrf','d4289637ec81cd3cf26adec0839bd651',X'780163600001110730C5A002A519A0B400945682893340000794AF80260ED3278326FEC11EA24F024D1C228AB01F9D3FEA1E4888C0E267347C6021804A0FDEF00100C9421CB7');
INSERT INTO "metric_statistics" VALUES(3,'bleu','82817ee5242e2720844527f74bb4cf51',X'7801636000030708C580467FB0878AA353507584E461E6E15407337780CD23E84E9CEE030028600CF9');
INSERT INTO "metric_statistics" VALUES(4,'bleu','0a760445a854da2343287dea0ec51387',X'7801636000030708C580467FB0878AA353507584E461E6E154073377C89A070023980CB9');
INSERT INTO "metric_statistics" VALUES(3,'chrf','372a1ba081ca068004d6e3ad66ba5176',X'7801CD91B10D803010035D52525050B00BD97F1A464080AFB92CC037173BCACB7292678EF162E25EDFDCEA9B6B7D73A96FA6BEE93CEC738EEBCC3BCEF1B909EF20FE94838BD103ACFC7B1EF2B91FB4FB41D38BE97ED0FEA78C1B18C515BF');
INSERT INTO "metric_statistics" VALUES(4,'chrf','c433bddcf54a52649f7adfa4e329c8f5',X'7801B5CE211280300C44D148240281E02EF4FEA7E1080C21AF22686A7EE7EF24D988E71D23F1E15EBE732BDFB996EF5CCA7746F94EF7F432E79EFC3A239F7BF2D7469893F3EEC979FBE4BC1E689F1E685E0FB4C71CF27A203F7B8C69F2A307DAA707FEDFE7061F5A1629');
CREATE TABLE metric_system_score (
	metric_id INTEGER NOT NULL, 
	system_id INTEGER NOT NULL, 
	value DOUBLE NOT NULL, 
	CONSTRAINT pk_metric_system_score PRIMARY KEY (metric_id, system_id), 
	CONSTRAINT fk_metric_system_score_metric_id FOREIGN KEY(metric_id) REFERENCES metric (id), 
	CONSTRAINT fk_metric_system_score_system_id FOREIGN KEY(system_id) REFERENCES system (id)
);
INSERT INTO "metric_system_score" VALUES(2,1,1.0);
CREATE TABLE open_link (
	campaign_id INTEGER NOT NULL, 
	hash VARCHAR NOT NULL, 
	max_people INTEGER NOT NULL, 
	max_batches INTEGER, 
	CONSTRAINT pk_open_link PRIMARY KEY (campaign_id), 
	CONSTRAINT fk_open_link_campaign_id FOREIGN KEY(campaign_id) REFERENCES campaign (id), 
	CONSTRAINT uq_open_link_hash UNIQUE (hash)
);
INSERT INTO "open_link" VALUES(1,'a31a0c1cda54c0f353ce343ec03bfb587cf7990241e76c54674a13544726066a',5,NULL);
CREATE TABLE output (
	system_id INTEGER NOT NULL, 
	segment_id INTEGER NOT NULL, 
	text VARCHAR NOT NULL, 
	item_id INTEGER, 
	CONSTRAINT pk_output PRIMARY KEY (system_id, segment_id), 
	CONSTRAINT fk_output_item_id FOREIGN KEY(item_id) REFERENCES item (id), 
	CONSTRAINT fk_output_segment_id FOREIGN KEY(segment_id) REFERENCES segment (id), 
	CONSTRAINT fk_output_system_id FOREIGN KEY(system_id) REFERENCES system (id)
);
INSERT INTO "output" VALUES(1,1,'alpha 1',1);
INSERT INTO "output" VALUES(1,2,'alpha 2',3);
INSERT INTO "output" VALUES(1,3,'alpha 3',5);
INSERT INTO "output" VALUES(1,4,'alpha 4',7);
INSERT INTO "output" VALUES(1,5,'alpha 5',9);
INSERT INTO "output" VALUES(1,6,'alpha 6',11);
INSERT INTO "output" VALUES(2,1,'beta 1',2);
INSERT INTO "output" VALUES(2,2,'beta 2',4);
INSERT INTO "output" VALUES(2,3,'beta 3',6);
INSERT INTO "output" VALUES(2,4,'beta 4',8);
INSERT INTO "output" VALUES(2,5,'beta 5',10);
INSERT INTO "output" VALUES(2,6,'beta 6',12);
INSERT INTO "output" VALUES(3,8,'right a1',14);
INSERT INTO "output" VALUES(3,9,'wrong a2',15);
INSERT INTO "output" VALUES(3,10,'wrong b1',17);
INSERT INTO "output" VALUES(3,11,'right c1',18);
INSERT INTO "output" VALUES(4,8,'right a1',14);
INSERT INTO "output" VALUES(4,9,'good a2',16);
INSERT INTO "output" VALUES(4,10,'wrong b1',17);
INSERT INTO "output" VALUES(4,11,'wrong c1',19);
CREATE TABLE place (
	id INTEGER NOT NULL, 
	item_id INTEGER NOT NULL, 
	annotator_id INTEGER NOT NULL, 
	showing INTEGER NOT NULL, 
	purpose VARCHAR NOT NULL, 
	handle VARCHAR NOT NULL, 
	batch INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	state VARCHAR NOT NULL, 
	skip_reason VARCHAR, 
	changed_at DOUBLE NOT NULL, 
	CONSTRAINT pk_place PRIMARY KEY (id), 
	CONSTRAINT ck_place_showing CHECK ((showing = 0) = (purpose IN ('real', 'extra'))), 
	CONSTRAINT ck_place_purpose CHECK (purpose IN ('real', 'extra', 'check', 'repeat', 'training')), 
	CONSTRAINT ck_place_state CHECK (state IN ('leased', 'judged', 'skipped', 'expired')), 
	CONSTRAINT fk_place_annotator_id FOREIGN KEY(annotator_id) REFERENCES annotator (id), 
	CONSTRAINT fk_place_item_id FOREIGN KEY(item_id) REFERENCES item (id), 
	CONSTRAINT uq_place_annotator_id_handle UNIQUE (annotator_id, handle), 
	CONSTRAINT uq_place_item_id_annotator_id_showing UNIQUE (item_id, annotator_id, showing)
);
INSERT INTO "place" VALUES(1,7,4,0,'real','7c7c5b2e338f73e9b842bf18',1,0,'judged',NULL,1.79823736175094294549e+09);
INSERT INTO "place" VALUES(2,8,4,0,'real','ba3b65e13a5e71ce436e2260',1,1,'judged',NULL,1.79823736175989198687e+09);
INSERT INTO "place" VALUES(3,13,4,1,'check','fed7df2ec3a5f9b0b263f122',1,2,'judged',NULL,1.79823736176312160492e+09);
INSERT INTO "place" VALUES(4,13,3,1,'check','fed7df2ec3a5f9b0b263f122',1,0,'skipped','unreadable',1.79823736178058338165e+09);
INSERT INTO "place" VALUES(5,7,3,0,'real','7c7c5b2e338f73e9b842bf18',1,1,'leased',NULL,1.79823736177475166321e+09);
INSERT INTO "place" VALUES(6,8,3,0,'real','ba3b65e13a5e71ce436e2260',1,2,'leased',NULL,1.79823736177475166321e+09);
INSERT INTO "place" VALUES(7,8,1,0,'real','ba3b65e13a5e71ce436e2260',1,0,'judged',NULL,1.79823736179080033307e+09);
INSERT INTO "place" VALUES(8,7,1,0,'real','7c7c5b2e338f73e9b842bf18',1,1,'judged',NULL,1.79823736179409027092e+09);
INSERT INTO "place" VALUES(9,11,1,0,'real','5c399f6123212ffb29c612bf',2,0,'judged',NULL,1.79823736180406737331e+09);
INSERT INTO "place" VALUES(10,12,1,0,'real','4a18af25b1d44cdc4d4215cf',2,1,'judged',NULL,1.79823736180816793443e+09);
INSERT INTO "place" VALUES(11,13,1,1,'check','fed7df2ec3a5f9b0b263f122',2,2,'judged',NULL,1.7982373618111174106e+09);
INSERT INTO "place" VALUES(12,9,1,0,'real','c744839d36a11668c3650a38',3,0,'judged',NULL,1.79823736182005810731e+09);
INSERT INTO "place" VALUES(13,10,1,0,'real','18b7a5dbd976b20816ccb018',3,1,'judged',NULL,1.79823736182143735888e+09);
INSERT INTO "place" VALUES(14,4,1,0,'real','63539882b0713a890055b610',4,0,'judged',NULL,1.79823736183598017687e+09);
INSERT INTO "place" VALUES(15,3,1,0,'real','1d3e4e5ddf653052119f575d',4,1,'judged',NULL,1.79823736183775305741e+09);
INSERT INTO "place" VALUES(16,6,1,0,'real','8beb5be8d436978f8e112923',5,0,'judged',NULL,1.7982373618469164371e+09);
INSERT INTO "place" VALUES(17,5,1,0,'real','9ec5cc2571713637cd949285',5,1,'judged',NULL,1.79823736184857082371e+09);
INSERT INTO "place" VALUES(18,1,1,0,'real','9c160c23527f07fcaadbb710',6,0,'judged',NULL,1.79823736185907983786e+09);
INSERT INTO "place" VALUES(19,2,1,0,'real','04e7a621bdbafe94d6440e92',6,1,'judged',NULL,1.79823736186128902434e+09);
INSERT INTO "place" VALUES(20,11,2,0,'real','5c399f6123212ffb29c612bf',1,0,'judged',NULL,1.79823736188783383366e+09);
INSERT INTO "place" VALUES(21,12,2,0,'real','4a18af25b1d44cdc4d4215cf',1,1,'judged',NULL,1.79823736188983821868e+09);
INSERT INTO "place" VALUES(22,13,2,1,'check','fed7df2ec3a5f9b0b263f122',1,2,'judged',NULL,1.79823736189577531815e+09);
INSERT INTO "place" VALUES(23,9,2,0,'real','c744839d36a11668c3650a38',2,0,'judged',NULL,1.79823736190313768386e+09);
INSERT INTO "place" VALUES(24,10,2,0,'real','18b7a5dbd976b20816ccb018',2,1,'judged',NULL,1.7982373619101605415e+09);
INSERT INTO "place" VALUES(25,3,2,0,'real','1d3e4e5ddf653052119f575d',3,0,'judged',NULL,1.79823736191999363894e+09);
INSERT INTO "place" VALUES(26,4,2,0,'real','63539882b0713a890055b610',3,1,'judged',NULL,1.79823736192311596873e+09);
INSERT INTO "place" VALUES(27,1,2,0,'real','9c160c23527f07fcaadbb710',4,0,'judged',NULL,1.79823736193248820305e+09);
INSERT INTO "place" VALUES(28,2,2,0,'real','04e7a621bdbafe94d6440e92',4,1,'judged',NULL,1.79823736193434977536e+09);
INSERT INTO "place" VALUES(29,5,2,0,'real','9ec5cc2571713637cd949285',5,0,'judged',NULL,1.79823736194432306284e+09);
INSERT INTO "place" VALUES(30,6,2,0,'real','8beb5be8d436978f8e112923',5,1,'judged',NULL,1.79823736194660830497e+09);
INSERT INTO "place" VALUES(31,16,6,0,'real','0608b307e55c3bde1b7df8d8',1,0,'judged',NULL,1.79823736217167735101e+09);
INSERT INTO "place" VALUES(32,15,6,0,'real','fee694a569f0e892d7a29b47',1,1,'judged',NULL,1.79823736217412948612e+09);
INSERT INTO "place" VALUES(33,14,6,0,'real','baf1beb31be089d6982f499b',1,2,'judged',NULL,1.79823736217624807354e+09);
INSERT INTO "place" VALUES(34,18,6,0,'real','296acae953025362c86a85c6',1,3,'judged',NULL,1.79823736218704199789e+09);
INSERT INTO "place" VALUES(35,19,6,0,'real','83f4366e1d4e5e79cf22c99c',1,4,'judged',NULL,1.79823736218907761575e+09);
INSERT INTO "place" VALUES(36,17,6,0,'real','15aa1c1adf5b4c5c6ef11994',1,5,'judged',NULL,1.7982373621906304359e+09);
INSERT INTO "place" VALUES(37,15,7,0,'real','fee694a569f0e892d7a29b47',1,0,'judged',NULL,1.79823736220887184147e+09);
INSERT INTO "place" VALUES(38,16,7,0,'real','0608b307e55c3bde1b7df8d8',1,1,'judged',NULL,1.79823736221390891075e+09);
INSERT INTO "place" VALUES(39,14,7,0,'real','baf1beb31be089d6982f499b',1,2,'judged',NULL,1.79823736221930074695e+09);
INSERT INTO "place" VALUES(40,18,7,0,'real','296acae953025362c86a85c6',1,3,'judged',NULL,1.79823736222071957585e+09);
INSERT INTO "place" VALUES(41,19,7,0,'real','83f4366e1d4e5e79cf22c99c',1,4,'judged',NULL,1.79823736222191739083e+09);
INSERT INTO "place" VALUES(42,17,7,0,'real','15aa1c1adf5b4c5c6ef11994',1,5,'judged',NULL,1.79823736222414493554e+09);
CREATE TABLE ruling (
	id INTEGER NOT NULL, 
	campaign_id INTEGER NOT NULL, 
	item_id INTEGER NOT NULL, 
	question VARCHAR NOT NULL, 
	revision INTEGER NOT NULL, 
	latest BOOLEAN NOT NULL, 
	answer INTEGER, 
	votes VARCHAR NOT NULL, 
	author_id INTEGER NOT NULL, 
	reason VARCHAR, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT pk_ruling PRIMARY KEY (id), 
	CONSTRAINT fk_ruling_author_id FOREIGN KEY(author_id) REFERENCES annotator (id), 
	CONSTRAINT fk_ruling_campaign_id FOREIGN KEY(campaign_id) REFERENCES campaign (id), 
	CONSTRAINT fk_ruling_item_id FOREIGN KEY(item_id) REFERENCES item (id), 
	CONSTRAINT uq_ruling_item_id_question_revision UNIQUE (item_id, question, revision)
);
INSERT INTO "ruling" VALUES(1,1,4,'tense',1,1,0,'1,1',5,'a reason',1.79823736202632522584e+09);
CREATE TABLE segment (
	id INTEGER NOT NULL, 
	campaign_id INTEGER NOT NULL, 
	"key" VARCHAR NOT NULL, 
	position INTEGER, 
	turn INTEGER, 
	document VARCHAR, 
	source VARCHAR NOT NULL, 
	"references" JSON NOT NULL, 
	question VARCHAR, 
	phenomenon VARCHAR, 
	details JSON NOT NULL, 
	CONSTRAINT pk_segment PRIMARY KEY (id), 
	CONSTRAINT fk_segment_campaign_id FOREIGN KEY(campaign_id) REFERENCES campaign (id), 
	CONSTRAINT uq_segment_campaign_id_key UNIQUE (campaign_id, "key")
);
INSERT INTO "segment" VALUES(1,1,'1',0,5,NULL,'source 1','["reference 1"]',NULL,NULL,'{}');
INSERT INTO "segment" VALUES(2,1,'2',1,3,NULL,'source 2','["reference 2"]',NULL,NULL,'{}');
INSERT INTO "segment" VALUES(3,1,'3',2,4,NULL,'source 3','["reference 3"]',NULL,NULL,'{}');
INSERT INTO "segment" VALUES(4,1,'4',3,0,NULL,'source 4','["reference 4"]',NULL,NULL,'{}');
INSERT INTO "segment" VALUES(5,1,'5',4,2,NULL,'source 5','["reference 5"]',NULL,NULL,'{}');
INSERT INTO "segment" VALUES(6,1,'6',5,1,NULL,'source 6','["reference 6"]',NULL,NULL,'{}');
INSERT INTO "segment" VALUES(7,1,'(known) 1a7a2eb85d35baa818ba6365f3651dc2',NULL,NULL,NULL,'Ärger''s','[]',NULL,NULL,'{}');
INSERT INTO "segment" VALUES(8,2,'a1',0,1,NULL,'source a1','["right a1"]','Is a1 right?','Words/Sense','{"yes_examples": ["(right/good) a1"], "no_examples": ["[very] wrong a1"], "related": ["a2"], "explanation": "Look at the object.", "modules": ["dictionary"]}');
INSERT INTO "segment" VALUES(9,2,'a2',1,0,NULL,'source a2','["right a2"]','Is a2 right?','Words/Sense','{"yes_examples": ["(right/good) a2"], "no_examples": ["[very] wrong a2"], "explanation": "Look at the verb.", "modules": ["dictionary", "parser"]}');
INSERT INTO "segment" VALUES(10,2,'b1',2,3,NULL,'source b1','["right b1"]','Is b1 right?','Words/Noun\/verb','{"yes_examples": ["(right/good) b1"], "no_examples": ["[very] wrong b1"], "modules": ["tagger"]}');
INSERT INTO "segment" VALUES(11,2,'c1',3,2,NULL,'source c1','["right c1"]','Is c1 right?','Tense/Past','{"yes_examples": ["(right/good) c1"], "no_examples": ["[very] wrong c1"]}');
CREATE TABLE sighting (
	annotator_id INTEGER NOT NULL, 
	item_id INTEGER NOT NULL, 
	CONSTRAINT pk_sighting PRIMARY KEY (annotator_id, item_id), 
	CONSTRAINT fk_sighting_annotator_id FOREIGN KEY(annotator_id) REFERENCES annotator (id), 
	CONSTRAINT fk_sighting_item_id FOREIGN KEY(item_id) REFERENCES item (id)
);
INSERT INTO "sighting" VALUES(5,4);
INSERT INTO "sighting" VALUES(5,6);
CREATE TABLE system (
	id INTEGER NOT NULL, 
	campaign_id INTEGER NOT NULL, 
	name VARCHAR NOT NULL, 
	CONSTRAINT pk_system PRIMARY KEY (id), 
	CONSTRAINT fk_system_campaign_id FOREIGN KEY(campaign_id) REFERENCES campaign (id), 
	CONSTRAINT uq_system_campaign_id_name UNIQUE (campaign_id, name)
);
INSERT INTO "system" VALUES(1,1,'alpha');
INSERT INTO "system" VALUES(2,1,'beta');
INSERT INTO "system" VALUES(3,2,'old');
INSERT INTO "system" VALUES(4,2,'new');
CREATE TABLE token (
	id INTEGER NOT NULL, 
	hash VARCHAR NOT NULL, 
	role VARCHAR NOT NULL, 
	annotator_id INTEGER, 
	created_at DOUBLE NOT NULL, 
	revoked_at DOUBLE, 
	CONSTRAINT pk_token PRIMARY KEY (id), 
	CONSTRAINT ck_token_holder CHECK ((role = 'researcher') = (annotator_id IS NULL)), 
	CONSTRAINT ck_token_role CHECK (role IN ('annotator', 'adjudicator', 'researcher')), 
	CONSTRAINT fk_token_annotator_id FOREIGN KEY(annotator_id) REFERENCES annotator (id), 
	CONSTRAINT uq_token_hash UNIQUE (hash)
);
INSERT INTO "token" VALUES(1,'2e897103df7576dd5b7b7cbfd7af76e67c32ca53dd16bb09c0e7a9a1d5f3f1c7','annotator',1,1.79823736168902611727e+09,NULL);
INSERT INTO "token" VALUES(2,'f74157be0826d9170c5963fa295b316fef37b3314b814b1196a5c67b2a0182da','annotator',2,1.79823736169182467458e+09,NULL);
INSERT INTO "token" VALUES(3,'c8f2e4270d09b7a7bf8d59a6134ae870c6e501ab6447553250443074a9ddca7a','annotator',3,1.79823736169241952891e+09,NULL);
INSERT INTO "token" VALUES(4,'a82c7df3d7a29c92194ec8514ec69c19300f6b9eef24ca08610ade30e04e7c5f','annotator',4,1.79823736169303441045e+09,NULL);
INSERT INTO "token" VALUES(5,'67f14d3e1732f6dea4a643e28fbe8f058bbcedc1ba620d8501fad7894fc4999c','adjudicator',5,1.79823736195221066478e+09,NULL);
INSERT INTO "token" VALUES(6,'b29d0fe7e2f67dc04b25f49ac32e3cc54640982ea6eaf1c9e8f2904dc51fd647','annotator',6,1.79823736216126418112e+09,NULL);
INSERT INTO "token" VALUES(7,'ea7610996e7c5cefec44096bd5dd17a2343f63913954ff32d63a44790d813858','annotator',7,1.79823736216169095042e+09,NULL);
CREATE INDEX ix_annotator_lease ON annotator (campaign_id, lease_ends) WHERE lease_ends IS NOT NULL;
CREATE INDEX ix_segment_campaign_id_position ON segment (campaign_id, position);
CREATE INDEX ix_item_campaign_id ON item (campaign_id);
CREATE INDEX ix_item_free ON item (campaign_id, turn, id) WHERE free > 0;
CREATE INDEX ix_item_segment_id ON item (segment_id);
CREATE INDEX ix_token_annotator_id ON token (annotator_id);
CREATE UNIQUE INDEX ix_judgment_latest ON judgment (annotator_id, item_id, showing) WHERE standing <> 'replaced';
CREATE INDEX ix_output_item_id ON output (item_id);
CREATE INDEX ix_place_annotator_id_batch_position ON place (annotator_id, batch, position);
CREATE INDEX ix_place_leased ON place (annotator_id, position) WHERE state = 'leased';
CREATE INDEX ix_place_skipped ON place (item_id) WHERE state = 'skipped';
CREATE INDEX ix_handling_campaign_id ON handling (campaign_id);
CREATE UNIQUE INDEX ix_ruling_latest ON ruling (campaign_id, item_id, question) WHERE latest = true;
CREATE INDEX ix_known_answer_campaign_id ON known_answer (campaign_id);
COMMIT;
