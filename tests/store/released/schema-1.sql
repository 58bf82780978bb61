PRAGMA application_id = 1095910734;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO "_sqlite_migrations" VALUES(1,'arena','m001_first_schema','2026-12-25 04:29:11.566271+00:00');
CREATE TABLE "bots" (
   "name" TEXT,
   "version" TEXT REFERENCES "snapshots"("version"),
   "origin" TEXT,
   "first_used" TEXT,
   "last_used" TEXT,
   PRIMARY KEY ("name", "version")
);
INSERT INTO "bots" VALUES('any','63799546feae','/class/bots/any.py','2026-12-25T04:29:11.571096+00:00','2026-12-25T04:29:11.571096+00:00');
INSERT INTO "bots" VALUES('middle','3615b0964cf0','/class/bots/middle.py','2026-12-25T04:29:11.571298+00:00','2026-12-25T04:29:11.571298+00:00');
INSERT INTO "bots" VALUES('wild','c47dbe668d32','/class/bots/wild.py','2026-12-25T04:29:11.571480+00:00','2026-12-25T04:29:11.571480+00:00');
CREATE TABLE "entries" (
   "tournament" INTEGER REFERENCES "tournaments"("id"),
   "table_id" TEXT REFERENCES "tables"("id"),
   "bot" TEXT,
   "version" TEXT,
   "origin" TEXT,
   "joined" INTEGER,
   "status" TEXT,
   "reason" TEXT,
   PRIMARY KEY ("tournament", "table_id", "bot", "version")
);
INSERT INTO "entries" VALUES(1,'33c936679e9d','any','63799546feae','/class/bots/any.py',0,'rated',NULL);
INSERT INTO "entries" VALUES(1,'33c936679e9d','middle','3615b0964cf0','/class/bots/middle.py',0,'rated',NULL);
INSERT INTO "entries" VALUES(1,'33c936679e9d','wild','c47dbe668d32','/class/bots/wild.py',0,'rated',NULL);
INSERT INTO "entries" VALUES(1,'d2b8654328b8','any','63799546feae','/class/bots/any.py',0,'rated',NULL);
INSERT INTO "entries" VALUES(1,'d2b8654328b8','middle','3615b0964cf0','/class/bots/middle.py',0,'rated',NULL);
INSERT INTO "entries" VALUES(1,'d2b8654328b8','wild','c47dbe668d32','/class/bots/wild.py',0,'rated',NULL);
INSERT INTO "entries" VALUES(1,'ad88a8785773','any','63799546feae','/class/bots/any.py',0,'rated',NULL);
INSERT INTO "entries" VALUES(1,'ad88a8785773','middle','3615b0964cf0','/class/bots/middle.py',0,'rated',NULL);
INSERT INTO "entries" VALUES(1,'ad88a8785773','wild','c47dbe668d32','/class/bots/wild.py',0,'rated',NULL);
CREATE TABLE "faults" (
   "match" TEXT REFERENCES "matches"("id"),
   "seat" INTEGER,
   "kind" TEXT,
   "message" TEXT,
   "request_id" INTEGER,
   "request" TEXT,
   "reply" TEXT,
   "seconds" REAL,
   "cpu_seconds" REAL,
   "stderr" TEXT,
   PRIMARY KEY ("match", "seat")
);
INSERT INTO "faults" VALUES('e0a4cca66fe1d9b1',1,'illegal','chose 999, but `legal` has 4 actions; choose 0 to 3',5,'{"type":"act","id":5,"game":"fika","decision":"place","view":{"seat":1,"round":1,"tips":[0,0],"suit_order":["brown","green","pink"],"hand":["brown3","brown5","pink2","pink5"],"cafes":[[null,null,null,"green2",null],[null,null,null,"green4",null]],"supply":["pink3","green1","brown1","pink1"],"groups":[{"slot":null,"triple":null,"card":null},{"slot":null,"triple":null,"card":null}],"revealed":["brown2","pink6"],"placed":null,"finished":null,"active":1,"extra_plays":0,"peeking":null,"peeked":[null,null],"seen":[]},"events":[{"type":"reveal","cards":["brown2","pink6"],"first":1}],"legal":[{"slot":0},{"slot":1},{"slot":2},{"slot":4}]}','{"id":5,"choice":999}',0.0002,NULL,'the bot returned 999 for the decision ''place'', which is not an index from 0 to 3; return one of request.legal, or its index: {''slot'': 0}, {''slot'': 1}, {''slot'': 2}, {''slot'': 4}
');
INSERT INTO "faults" VALUES('13088e607ad1475f',1,'illegal','chose 999, but `legal` has 35 actions; choose 0 to 34',5,'{"type":"act","id":5,"game":"dice-girls","decision":"pick","view":{"seat":1,"hand":[],"hands":[[],[]],"table":[[],[]],"points":[0,0],"first":0,"ability":null,"resolving":null,"set":0,"teams":[[[null,null,null,null],[],[]],[[1,3,5,7],[],[]]],"used":[[],[]],"results":[]},"events":[{"type":"pick","seat":1,"team":0,"card":7}],"legal":[{"card":0},{"card":2},{"card":4},{"card":6},{"card":8},{"card":9},{"card":10},{"card":11},{"card":12},{"card":13},{"card":14},{"card":15},{"card":16},{"card":17},{"card":18},{"card":19},{"card":20},{"card":21},{"card":22},{"card":23},{"card":24},{"card":25},{"card":26},{"card":27},{"card":28},{"card":29},{"card":30},{"card":31},{"card":32},{"card":33},{"card":34},{"card":35},{"card":36},{"card":37},{"card":38}]}','{"id":5,"choice":999}',0.0001,NULL,'the bot returned 999 for the decision ''pick'', which is not an index from 0 to 34; return one of request.legal, or its index: {''card'': 0}, {''card'': 2}, {''card'': 4}, {''card'': 6} and 31 more
');
INSERT INTO "faults" VALUES('4f1b9fd2d51ec50f',1,'illegal','chose 999, but `legal` has 4 actions; choose 0 to 3',5,'{"type":"act","id":5,"game":"fika","decision":"place","view":{"seat":1,"round":1,"tips":[0,0],"suit_order":["green","brown","pink"],"hand":["brown3","brown5","pink2","pink5"],"cafes":[[null,"brown6",null,null,null],[null,null,null,"green4",null]],"supply":["pink3","green1","green2","pink1"],"groups":[{"slot":null,"triple":null,"card":null},{"slot":null,"triple":null,"card":null}],"revealed":["brown4","pink6"],"placed":null,"finished":null,"active":1,"extra_plays":0,"peeking":null,"peeked":[null,null],"seen":[]},"events":[{"type":"reveal","cards":["brown4","pink6"],"first":1}],"legal":[{"slot":0},{"slot":1},{"slot":2},{"slot":4}]}','{"id":5,"choice":999}',0.0002,NULL,'the bot returned 999 for the decision ''place'', which is not an index from 0 to 3; return one of request.legal, or its index: {''slot'': 0}, {''slot'': 1}, {''slot'': 2}, {''slot'': 4}
');
INSERT INTO "faults" VALUES('96732e88511b492c',1,'illegal','chose 999, but `legal` has 35 actions; choose 0 to 34',5,'{"type":"act","id":5,"game":"dice-girls","decision":"pick","view":{"seat":1,"hand":[],"hands":[[],[]],"table":[[],[]],"points":[0,0],"first":0,"ability":null,"resolving":null,"set":0,"teams":[[[null,null,null,null],[],[]],[[1,3,5,7],[],[]]],"used":[[],[]],"results":[]},"events":[{"type":"pick","seat":1,"team":0,"card":7}],"legal":[{"card":0},{"card":2},{"card":4},{"card":6},{"card":8},{"card":9},{"card":10},{"card":11},{"card":12},{"card":13},{"card":14},{"card":15},{"card":16},{"card":17},{"card":18},{"card":19},{"card":20},{"card":21},{"card":22},{"card":23},{"card":24},{"card":25},{"card":26},{"card":27},{"card":28},{"card":29},{"card":30},{"card":31},{"card":32},{"card":33},{"card":34},{"card":35},{"card":36},{"card":37},{"card":38}]}','{"id":5,"choice":999}',0.0002,NULL,'the bot returned 999 for the decision ''pick'', which is not an index from 0 to 34; return one of request.legal, or its index: {''card'': 0}, {''card'': 2}, {''card'': 4}, {''card'': 6} and 31 more
');
INSERT INTO "faults" VALUES('8664cd9e125e370a',1,'illegal','chose 999, but `legal` has 47 actions; choose 0 to 46',5,'{"type":"act","id":5,"game":"dicy-cards","decision":"reroll","view":{"seat":1,"cards":["any-two","straight","two-pairs","odds","no-six"],"round":4,"turn":1,"phase":"reroll","dice":[1,2,4,5,5,6],"rerolls":0,"scores":[0,27],"active":[["any-two","straight","two-pairs","odds","no-six"],["any-two","two-pairs","odds","no-six"]],"affected":[]},"events":[{"type":"spend","seat":1,"card":"straight"}],"legal":[{"dice":[1]},{"dice":[2]},{"dice":[4]},{"dice":[5]},{"dice":[6]},{"dice":[1,2]},{"dice":[1,4]},{"dice":[1,5]},{"dice":[1,6]},{"dice":[2,4]},{"dice":[2,5]},{"dice":[2,6]},{"dice":[4,5]},{"dice":[4,6]},{"dice":[5,5]},{"dice":[5,6]},{"dice":[1,2,4]},{"dice":[1,2,5]},{"dice":[1,2,6]},{"dice":[1,4,5]},{"dice":[1,4,6]},{"dice":[1,5,5]},{"dice":[1,5,6]},{"dice":[2,4,5]},{"dice":[2,4,6]},{"dice":[2,5,5]},{"dice":[2,5,6]},{"dice":[4,5,5]},{"dice":[4,5,6]},{"dice":[5,5,6]},{"dice":[1,2,4,5]},{"dice":[1,2,4,6]},{"dice":[1,2,5,5]},{"dice":[1,2,5,6]},{"dice":[1,4,5,5]},{"dice":[1,4,5,6]},{"dice":[1,5,5,6]},{"dice":[2,4,5,5]},{"dice":[2,4,5,6]},{"dice":[2,5,5,6]},{"dice":[4,5,5,6]},{"dice":[1,2,4,5,5]},{"dice":[1,2,4,5,6]},{"dice":[1,2,5,5,6]},{"dice":[1,4,5,5,6]},{"dice":[2,4,5,5,6]},{"dice":[1,2,4,5,5,6]}]}','{"id":5,"choice":999}',0.0,NULL,'the bot returned 999 for the decision ''reroll'', which is not an index from 0 to 46; return one of request.legal, or its index: {''dice'': [1]}, {''dice'': [2]}, {''dice'': [4]}, {''dice'': [5]} and 43 more
');
INSERT INTO "faults" VALUES('822bb1a76e3bd5e3',1,'illegal','chose 999, but `legal` has 31 actions; choose 0 to 30',5,'{"type":"act","id":5,"game":"dicy-cards","decision":"reroll","view":{"seat":1,"cards":["any-two","straight","two-pairs","odds","no-six"],"round":1,"turn":1,"phase":"reroll","dice":[1,2,4,4,4,5],"rerolls":1,"scores":[12,0],"active":[["straight","no-six"],["two-pairs","odds"]],"affected":[]},"events":[{"type":"spend","seat":1,"card":"no-six"}],"legal":[{"dice":[1]},{"dice":[2]},{"dice":[4]},{"dice":[5]},{"dice":[1,2]},{"dice":[1,4]},{"dice":[1,5]},{"dice":[2,4]},{"dice":[2,5]},{"dice":[4,4]},{"dice":[4,5]},{"dice":[1,2,4]},{"dice":[1,2,5]},{"dice":[1,4,4]},{"dice":[1,4,5]},{"dice":[2,4,4]},{"dice":[2,4,5]},{"dice":[4,4,4]},{"dice":[4,4,5]},{"dice":[1,2,4,4]},{"dice":[1,2,4,5]},{"dice":[1,4,4,4]},{"dice":[1,4,4,5]},{"dice":[2,4,4,4]},{"dice":[2,4,4,5]},{"dice":[4,4,4,5]},{"dice":[1,2,4,4,4]},{"dice":[1,2,4,4,5]},{"dice":[1,4,4,4,5]},{"dice":[2,4,4,4,5]},{"dice":[1,2,4,4,4,5]}]}','{"id":5,"choice":999}',0.0002,NULL,'the bot returned 999 for the decision ''reroll'', which is not an index from 0 to 30; return one of request.legal, or its index: {''dice'': [1]}, {''dice'': [2]}, {''dice'': [4]}, {''dice'': [5]} and 27 more
');
CREATE TABLE "files" (
   "hash" TEXT PRIMARY KEY,
   "content" BLOB
);
INSERT INTO "files" VALUES('67b95245b8b79a72237479022d853177cff9397bcbe029dd407c665dc1ca402b',X'66726F6D206172656E612E73646B20696D706F72742072756E0A72756E286C616D62646120726571756573743A20726571756573742E726E672E63686F69636528726571756573742E6C6567616C29290A');
INSERT INTO "files" VALUES('c2c0f5405f7cb2d59a4990e533b56427b75b4c8b8c13655349a7e3980b2577c1',X'66726F6D206172656E612E73646B20696D706F72742072756E0A72756E286C616D62646120726571756573743A206C656E28726571756573742E6C6567616C29202F2F2032290A');
INSERT INTO "files" VALUES('12dfef12a283f586d93ff2722c4c6214b184b366348cba54b1a140f62ef3ae34',X'66726F6D206172656E612E73646B20696D706F72742072756E0A72756E286C616D62646120726571756573743A2039393920696620726571756573742E6964203D3D203520616E6420726571756573742E7365617420656C736520726571756573742E69642025206C656E28726571756573742E6C6567616C29290A');
CREATE TABLE "logs" (
   "tournament" INTEGER REFERENCES "tournaments"("id"),
   "bot" TEXT,
   "version" TEXT,
   "stderr" TEXT,
   PRIMARY KEY ("tournament", "bot", "version")
);
INSERT INTO "logs" VALUES(1,'wild','c47dbe668d32','the bot returned 999 for the decision ''place'', which is not an index from 0 to 3; return one of request.legal, or its index: {''slot'': 0}, {''slot'': 1}, {''slot'': 2}, {''slot'': 4}
the bot returned 999 for the decision ''pick'', which is not an index from 0 to 34; return one of request.legal, or its index: {''card'': 0}, {''card'': 2}, {''card'': 4}, {''card'': 6} and 31 more
the bot returned 999 for the decision ''place'', which is not an index from 0 to 3; return one of request.legal, or its index: {''slot'': 0}, {''slot'': 1}, {''slot'': 2}, {''slot'': 4}
the bot returned 999 for the decision ''pick'', which is not an index from 0 to 34; return one of request.legal, or its index: {''card'': 0}, {''card'': 2}, {''card'': 4}, {''card'': 6} and 31 more
the bot returned 999 for the decision ''reroll'', which is not an index from 0 to 46; return one of request.legal, or its index: {''dice'': [1]}, {''dice'': [2]}, {''dice'': [4]}, {''dice'': [5]} and 43 more
the bot returned 999 for the decision ''reroll'', which is not an index from 0 to 30; return one of request.legal, or its index: {''dice'': [1]}, {''dice'': [2]}, {''dice'': [4]}, {''dice'': [5]} and 27 more
');
CREATE TABLE "matches" (
   "id" TEXT PRIMARY KEY,
   "table_id" TEXT REFERENCES "tables"("id"),
   "kind" TEXT,
   "tournament" INTEGER REFERENCES "tournaments"("id"),
   "seed" TEXT,
   "round" INTEGER,
   "lineup" TEXT,
   "rotation" INTEGER,
   "bots" TEXT,
   "versions" TEXT,
   "ranks" TEXT,
   "scores" TEXT,
   "offenders" TEXT,
   "rated" INTEGER,
   "asked" TEXT,
   "thinking" TEXT,
   "choices" TEXT,
   "details" TEXT
);
INSERT INTO "matches" VALUES('baaa385e54156d67','ad88a8785773','tournament',1,'1',0,'0167e3251421',1,'["wild","any"]','["c47dbe668d32","63799546feae"]','[1,0]','[0,2]','[]',1,'[32,29]','[[1544,187],[1567,152]]','[1,0,2,4,1,5,3,4,1,1,6,1,8,3,3,1,7,2,0,1,0,1,0,1,2,1,0,14,16,1,5,0,1,4,3,2,0,3,1,4,3,0,12,0,0,2,0,2,5,1,2,1,1,6,0,5,0,12,0,1,0]',NULL);
INSERT INTO "matches" VALUES('990373de79294dc0','ad88a8785773','tournament',1,'1',0,'2416756902e7',0,'["any","middle"]','["63799546feae","3615b0964cf0"]','[1,0]','[1,2]','[]',1,'[45,42]','[[2025,301],[2077,220]]','[2,1,0,3,2,3,5,0,2,2,20,0,1,1,1,2,6,1,1,2,1,0,14,5,1,2,1,1,2,3,4,0,2,4,4,2,2,1,2,0,2,2,1,2,1,8,1,0,1,1,0,2,1,1,2,1,1,0,20,1,1,4,3,3,1,3,2,4,2,2,5,0,4,3,2,0,27,1,1,2,0,1,16,1,4,1,4]',NULL);
INSERT INTO "matches" VALUES('e0a4cca66fe1d9b1','ad88a8785773','tournament',1,'1',0,'0167e3251421',0,'["any","wild"]','["63799546feae","c47dbe668d32"]','[0,1]','[0,0]','[1]',1,'[5,5]','[[412,130],[638,169]]','[2,1,0,2,3,3,5,0,4,null]',NULL);
INSERT INTO "matches" VALUES('13088e607ad1475f','33c936679e9d','tournament',1,'1',0,'067047538776',0,'["any","wild"]','["63799546feae","c47dbe668d32"]','[0,1]','[0,0]','[1]',1,'[5,5]','[[984,504],[1058,515]]','[6,1,14,2,24,3,12,4,25,null]','{"pips":[0,0],"sets_won":[0,0],"set_pips":[]}');
INSERT INTO "matches" VALUES('4be9e8231d04a39c','ad88a8785773','tournament',1,'1',0,'2416756902e7',1,'["middle","any"]','["3615b0964cf0","63799546feae"]','[1,0]','[1,2]','[]',1,'[43,44]','[[2566,385],[3309,386]]','[1,0,3,4,2,2,1,5,2,1,1,8,2,20,1,3,1,7,1,10,1,0,4,1,0,0,16,1,5,2,1,3,5,4,2,2,2,3,2,6,3,2,2,3,2,33,1,1,2,1,0,1,5,12,1,1,1,1,0,3,3,2,4,2,2,2,3,2,8,2,1,2,6,1,1,2,1,1,1,10,1,2,2,1,0,0,20]',NULL);
INSERT INTO "matches" VALUES('3b393636dc6cc936','33c936679e9d','tournament',1,'1',0,'067047538776',1,'["wild","any"]','["c47dbe668d32","63799546feae"]','[0,1]','[143,128]','[]',1,'[35,39]','[[2585,288],[3165,300]]','[1,21,2,8,3,17,4,18,5,11,6,5,7,15,8,10,9,18,10,25,11,22,12,8,13,17,14,1,15,0,16,2,17,16,18,17,1,2,2,3,1,0,2,1,2,2,3,0,1,1,1,5,1,2,1,2,0,0,2,2,0,3,0,1,0,2,3,1,1,6,1,2,1,1]','{"pips":[143,128],"sets_won":[3,0],"set_pips":[[52,49],[48,37],[43,42]]}');
INSERT INTO "matches" VALUES('bdea96b5656120bd','33c936679e9d','tournament',1,'1',0,'47dd38fc9bb1',0,'["any","middle"]','["63799546feae","3615b0964cf0"]','[0,1]','[158,146]','[]',1,'[40,43]','[[2581,361],[1803,371]]','[6,19,14,19,24,18,12,18,25,17,12,17,0,16,20,16,23,15,22,15,22,14,10,14,20,13,13,13,8,12,14,12,13,11,20,11,0,1,5,0,3,1,2,2,2,4,1,2,1,1,3,1,2,0,1,3,3,2,4,2,3,1,2,0,1,2,2,0,5,3,3,2,5,1,2,1,2,1,1,1,1,1,4]','{"pips":[158,146],"sets_won":[1,2],"set_pips":[[56,63],[46,51],[56,32]]}');
INSERT INTO "matches" VALUES('a1d2d04e069a6317','33c936679e9d','tournament',1,'1',0,'47dd38fc9bb1',1,'["middle","any"]','["3615b0964cf0","63799546feae"]','[0,1]','[144,123]','[]',1,'[41,39]','[[3683,1775],[4420,1579]]','[19,21,19,8,18,17,18,18,17,11,17,5,16,15,16,10,15,18,15,25,14,22,14,8,13,17,13,1,12,0,12,2,11,16,11,17,1,2,3,3,2,0,0,2,3,3,1,1,2,1,2,1,1,1,1,3,4,2,0,2,2,1,1,0,3,1,1,2,3,0,2,3,3,2,1,6,1,2,1,1]','{"pips":[144,123],"sets_won":[3,0],"set_pips":[[54,51],[41,38],[49,34]]}');
INSERT INTO "matches" VALUES('5bc52dc2218431ba','d2b8654328b8','tournament',1,'1',0,'5c0a21c1efeb',0,'["any","middle"]','["63799546feae","3615b0964cf0"]','[0,1]','[108,0]','[]',1,'[60,163]','[[1905,332],[4531,255]]','[5,35,5,19,0,2,4,15,3,23,2,17,1,15,2,0,21,2,5,0,4,23,4,13,3,15,2,17,1,11,0,0,2,4,13,3,17,2,23,1,23,3,0,4,23,3,23,3,11,2,17,1,17,4,2,4,23,4,17,3,13,2,11,1,17,4,6,7,4,23,4,17,3,11,2,17,1,23,6,2,6,2,4,7,0,2,4,15,3,15,2,17,1,17,1,2,13,0,15,5,15,3,15,3,7,2,11,1,17,6,14,1,4,11,3,15,3,11,2,23,1,9,1,5,0,5,4,23,4,11,3,15,2,11,1,23,8,3,1,5,17,4,17,3,17,2,9,1,17,0,1,4,15,3,23,3,23,2,17,1,11,0,3,18,4,1,0,2,4,17,2,11,2,17,1,11,2,0,5,17,3,23,3,17,1,11,1,0,3,16,2,5,11,4,11,3,17,2,17,1,23,7,43,8,5,11,4,11,3,17,1,23,1,0,2,4,17,3,11,2,15,1,9]',NULL);
INSERT INTO "matches" VALUES('5a3ca65780651cf7','d2b8654328b8','tournament',1,'1',0,'5c0a21c1efeb',1,'["middle","any"]','["3615b0964cf0","63799546feae"]','[1,0]','[0,106]','[]',1,'[127,39]','[[10706,1202],[3422,803]]','[4,23,4,17,3,11,2,23,1,23,2,4,11,4,17,3,17,2,17,1,17,7,9,7,13,3,7,0,2,4,15,3,23,2,23,1,15,2,1,5,9,4,17,3,11,2,17,1,23,1,2,2,1,39,5,17,4,15,3,15,2,11,1,2,5,23,4,9,3,15,2,15,1,17,4,41,4,19,5,4,9,4,17,3,17,2,23,1,23,5,26,3,17,0,2,4,11,3,23,2,13,1,17,0,1,4,23,4,17,3,23,2,17,1,23,2,0,2,4,11,3,15,2,23,1,15,1,5,5,17,3,23,3,23,2,15,1,23,1,4,15,4,11,3,17,2,17,1,17,1,4,23,3,23,3,17,2,11,1,17,5,0,6,16,0,2]',NULL);
INSERT INTO "matches" VALUES('228d033d53796d6d','ad88a8785773','tournament',1,'1',0,'89d799c47bc4',1,'["wild","middle"]','["c47dbe668d32","3615b0964cf0"]','[0,1]','[2,1]','[]',1,'[47,42]','[[2270,219],[2493,202]]','[1,1,2,3,3,2,4,2,1,6,2,20,3,1,2,9,1,2,1,1,5,1,2,1,3,1,1,4,3,2,0,2,4,4,2,2,1,2,0,0,2,2,1,8,2,5,1,1,0,5,1,2,0,1,12,18,0,1,0,0,1,4,3,0,0,2,2,2,2,5,2,5,0,2,1,1,2,2,17,1,1,1,4,0,1,0,1,5,4]',NULL);
INSERT INTO "matches" VALUES('4f1b9fd2d51ec50f','ad88a8785773','tournament',1,'1',0,'89d799c47bc4',0,'["middle","wild"]','["3615b0964cf0","c47dbe668d32"]','[0,1]','[0,0]','[1]',1,'[5,5]','[[526,190],[784,209]]','[1,1,3,2,2,2,3,2,4,null]',NULL);
INSERT INTO "matches" VALUES('54115f6096175a8a','33c936679e9d','tournament',1,'1',0,'8d0d8f26c3d5',1,'["wild","middle"]','["c47dbe668d32","3615b0964cf0"]','[1,0]','[148,149]','[]',1,'[35,43]','[[3499,252],[5971,419]]','[1,19,2,19,3,18,4,18,5,17,6,17,7,16,8,16,9,15,10,15,11,14,12,14,13,13,14,13,15,12,16,12,17,11,18,11,1,1,2,3,1,2,2,2,4,2,1,0,1,2,1,1,3,2,2,2,2,0,1,1,2,1,2,2,0,1,3,2,2,4,1,2,1,1,1,1,1,4]','{"pips":[148,149],"sets_won":[1,2],"set_pips":[[62,71],[36,46],[50,32]]}');
INSERT INTO "matches" VALUES('0e1b1e0e0172c170','d2b8654328b8','tournament',1,'1',0,'8dc719644772',1,'["wild","middle"]','["c47dbe668d32","3615b0964cf0"]','[0,1]','[110,0]','[]',1,'[28,126]','[[574,323],[3959,159]]','[1,4,15,3,23,3,17,2,15,1,11,2,3,4,5,1,7,2,4,23,4,13,3,15,2,17,1,11,0,2,4,13,3,17,2,23,1,23,0,2,4,23,3,23,2,11,1,17,0,2,4,23,3,17,2,13,1,11,2,4,23,4,17,3,11,2,17,1,23,4,14,7,4,15,3,15,3,17,2,17,1,11,6,17,2,5,15,3,15,3,7,2,11,1,17,1,4,21,4,23,4,4,11,3,15,3,11,2,23,1,9,3,4,23,4,11,3,15,2,11,1,23,4,5,17,4,17,3,17,2,9,1,17,0,2,4,15,3,23,2,23,1,17,1,5,17,3,11,3,17,2,11,1,23]',NULL);
INSERT INTO "matches" VALUES('96732e88511b492c','33c936679e9d','tournament',1,'1',0,'8d0d8f26c3d5',0,'["middle","wild"]','["3615b0964cf0","c47dbe668d32"]','[0,1]','[0,0]','[1]',1,'[5,5]','[[1259,529],[1345,541]]','[19,1,19,2,18,3,18,4,17,null]','{"pips":[0,0],"sets_won":[0,0],"set_pips":[]}');
INSERT INTO "matches" VALUES('8664cd9e125e370a','d2b8654328b8','tournament',1,'1',0,'8dc719644772',0,'["middle","wild"]','["3615b0964cf0","c47dbe668d32"]','[0,1]','[0,27]','[1]',1,'[40,5]','[[2035,288],[227,152]]','[4,23,4,17,3,11,2,23,1,23,1,4,11,4,17,3,17,2,17,1,17,2,4,15,3,23,3,23,2,15,1,23,3,5,9,4,17,3,11,2,17,1,23,4,null]',NULL);
INSERT INTO "matches" VALUES('822bb1a76e3bd5e3','d2b8654328b8','tournament',1,'1',0,'a0bab3d231ed',0,'["any","wild"]','["63799546feae","c47dbe668d32"]','[0,1]','[12,0]','[1]',1,'[5,5]','[[842,319],[709,231]]','[5,35,5,19,0,1,2,3,4,null]',NULL);
INSERT INTO "matches" VALUES('429d5771c21c21ae','d2b8654328b8','tournament',1,'1',0,'a0bab3d231ed',1,'["wild","any"]','["c47dbe668d32","63799546feae"]','[0,1]','[109,94]','[]',1,'[37,32]','[[1361,326],[2982,216]]','[1,2,2,3,4,7,9,7,13,3,7,0,0,6,2,1,7,8,1,0,16,0,2,0,0,3,14,0,6,1,2,7,19,1,8,19,2,4,8,4,1,6,23,3,25,1,8,3,3,6,0,4,38,5,26,3,17,0,1,1,4,1,1,2,0,3,36,2,1]',NULL);
CREATE TABLE "ratings" (
   "table_id" TEXT REFERENCES "tables"("id"),
   "bot" TEXT,
   "version" TEXT,
   "mu" REAL,
   "sigma" REAL,
   "matches" INTEGER,
   "wins" INTEGER,
   "draws" INTEGER,
   "losses" INTEGER,
   "faults" INTEGER,
   PRIMARY KEY ("table_id", "bot", "version")
);
INSERT INTO "ratings" VALUES('33c936679e9d','middle','3615b0964cf0',2.95807654256647474255e+01,4.6016586286422507257e+00,4,3,0,1,0);
INSERT INTO "ratings" VALUES('33c936679e9d','any','63799546feae',2.25290760367392302039e+01,4.88400222901748,4,2,0,2,0);
INSERT INTO "ratings" VALUES('33c936679e9d','wild','c47dbe668d32',2.16695367015416309177e+01,4.79857583733762638189e+00,4,1,0,3,2);
INSERT INTO "ratings" VALUES('d2b8654328b8','any','63799546feae',2.69018252120177123751e+01,4.96506245131364387646e+00,4,3,0,1,0);
INSERT INTO "ratings" VALUES('d2b8654328b8','wild','c47dbe668d32',2.65238103219048610976e+01,4.60116119442609861067e+00,4,2,0,2,2);
INSERT INTO "ratings" VALUES('d2b8654328b8','middle','3615b0964cf0',1.93376977021235383347e+01,5.1118007913774388129e+00,4,1,0,3,0);
INSERT INTO "ratings" VALUES('ad88a8785773','any','63799546feae',3.06623022978764616644e+01,5.1118007913774388129e+00,4,3,0,1,0);
INSERT INTO "ratings" VALUES('ad88a8785773','middle','3615b0964cf0',2.34761896780951389023e+01,4.60116119442609861067e+00,4,2,0,2,0);
INSERT INTO "ratings" VALUES('ad88a8785773','wild','c47dbe668d32',2.30981747879822876248e+01,4.96506245131364387646e+00,4,1,0,3,2);
CREATE TABLE "snapshots" (
   "version" TEXT PRIMARY KEY,
   "script" TEXT,
   "files" TEXT,
   "executables" TEXT
);
INSERT INTO "snapshots" VALUES('63799546feae','any.py','{"any.py":"67b95245b8b79a72237479022d853177cff9397bcbe029dd407c665dc1ca402b"}','["any.py"]');
INSERT INTO "snapshots" VALUES('3615b0964cf0','middle.py','{"middle.py":"c2c0f5405f7cb2d59a4990e533b56427b75b4c8b8c13655349a7e3980b2577c1"}','["middle.py"]');
INSERT INTO "snapshots" VALUES('c47dbe668d32','wild.py','{"wild.py":"12dfef12a283f586d93ff2722c4c6214b184b366348cba54b1a140f62ef3ae34"}','["wild.py"]');
CREATE TABLE "tables" (
   "id" TEXT PRIMARY KEY,
   "game" TEXT,
   "variant" TEXT,
   "options" TEXT,
   "rules_version" INTEGER,
   "players" INTEGER,
   "move_time" REAL,
   "setup" TEXT,
   "revision" INTEGER DEFAULT 0
);
INSERT INTO "tables" VALUES('33c936679e9d','dice-girls','three-set','{"deck":"9d71f1b8","score":"pips"}',1,2,1.0,'{"deck":[{"id":0,"name":"Apricot Bell","attribute":"Cute","icon":3,"ability":[{"trigger":"play","effect":"add","amount":1,"target":{"cards":"this"},"if":{"count":"cards","cards":"own-other","attribute":["Cute"],"at_least":2}}],"text":"If you have at least 2 other Cute cards, add 1 die to this card."},{"id":1,"name":"Berry Tart","attribute":"Cute","icon":"?","ability":[{"trigger":"dice","effect":"roll","amount":{"count":"cards","cards":"own-other","attribute":["Cute"],"plus":2}},{"trigger":"mix","mix":5,"effect":"turn","amount":1,"target":{"cards":"this"},"which":"lowest","face":6}],"text":"Roll X dice, where X is the number of your other Cute cards, plus 2. MIX 5: Turn the lowest die on this card to 6."},{"id":2,"name":"Candy Floss","attribute":"Cute","icon":2,"ability":[{"trigger":"play","effect":"add","amount":1,"target":{"cards":"own-other","attribute":["Cute"],"choose":"all"}}],"text":"Add 1 die to each of your other Cute cards."},{"id":3,"name":"Daisy Chain","attribute":"Cute","icon":2,"ability":[{"trigger":"play","effect":"add","amount":1,"target":{"cards":"own-other","choose":"one"}}],"text":"Add 1 die to one of your other cards."},{"id":4,"name":"Dolly Dimple","attribute":"Cute","icon":2,"ability":[{"trigger":"play","effect":"turn","amount":1,"target":{"cards":"this"},"which":"lowest","face":5},{"trigger":"mix","mix":3,"effect":"add","amount":2,"target":{"cards":"own-other","choose":"one"}}],"text":"Turn the lowest die on this card to 5. MIX 3: Add 2 dice to one of your other cards."},{"id":5,"name":"Honey Drop","attribute":"Cute","icon":3,"ability":[{"trigger":"mix","mix":4,"effect":"add","amount":1,"target":{"cards":"own-other","attribute":["Cute"],"choose":"one"}}],"text":"MIX 4: Add 1 die to one of your other Cute cards."},{"id":6,"name":"Kitty Hop","attribute":"Cute","icon":1,"ability":[{"trigger":"play","effect":"add","amount":1,"target":{"cards":"own-other","choose":"one"}},{"trigger":"play","effect":"add","amount":1,"target":{"cards":"same"}}],"text":"Add 1 die to one of your other cards. Then add 1 die to that same card."},{"id":7,"name":"Lulu Ribbon","attribute":"Cute","icon":2,"ability":[{"trigger":"play","effect":"add","amount":1,"target":{"cards":"own-other","min_dice":2,"max_dice":2,"choose":"all"}}],"text":"Add 1 die to each of your other cards with exactly 2 dice."},{"id":8,"name":"Mimi Parfait","attribute":"Cute","icon":3,"ability":[{"trigger":"play","effect":"move","amount":1,"target":{"cards":"this"},"which":"chosen","to":{"cards":"own-other","choose":"one"}}],"text":"Move 1 chosen die from this card to one of your other cards."},{"id":9,"name":"Peach Fizz","attribute":"Cute","icon":"?","ability":[{"trigger":"dice","effect":"roll","amount":4,"if":{"count":"cards","cards":"own-other","attribute":["Cute"],"at_least":2},"otherwise":3}],"text":"If you have at least 2 other Cute cards, roll 4 dice (if not, 3 dice)."},{"id":10,"name":"Poppy Skip","attribute":"Cute","icon":1,"ability":[{"trigger":"play","effect":"turn","amount":1,"target":{"cards":"this"},"which":"chosen","face":6},{"trigger":"play","effect":"add","amount":1,"target":{"cards":"own-other","choose":"one"}},{"trigger":"mix","mix":2,"effect":"add","amount":1,"target":{"cards":"own-other","attribute":["Cute"],"choose":"all"}}],"text":"Turn 1 chosen die on this card to 6. Then add 1 die to one of your other cards. MIX 2: Add 1 die to each of your other Cute cards."},{"id":11,"name":"Sugar Plum","attribute":"Cute","icon":2,"ability":[{"trigger":"play","effect":"add","amount":{"count":"attributes","cards":"own-other","max":2},"target":{"cards":"this"}}],"text":"Add X dice to this card, where X is the number of attributes among your other cards (at most 2)."},{"id":12,"name":"Twinkle Toes","attribute":"Cute","icon":3,"ability":[{"trigger":"mix","mix":4,"effect":"turn","amount":"all","target":{"cards":"own-other","choose":"one"},"face":"up"}],"text":"MIX 4: Turn all dice on one of your other cards up by one pip."},{"id":13,"name":"Aria Frost","attribute":"Cool","icon":3,"ability":[{"trigger":"play","effect":"reroll","amount":"all","target":{"cards":"this"},"faces":[1,2]}],"text":"Reroll all dice showing 1 or 2 on this card."},{"id":14,"name":"Blue Nocturne","attribute":"Cool","icon":2,"ability":[{"trigger":"play","effect":"turn","amount":1,"target":{"cards":"own","choose":"one"},"which":"chosen","face":6}],"text":"Turn 1 chosen die on one of your cards to 6."},{"id":15,"name":"Crystal Rain","attribute":"Cool","icon":3,"ability":[{"trigger":"play","effect":"turn","amount":"all","target":{"cards":"own-other","attribute":["Cool"],"choose":"all"},"face":"up"}],"text":"Turn all dice on each of your other Cool cards up by one pip."},{"id":16,"name":"Echo Lake","attribute":"Cool","icon":"?","ability":[{"trigger":"dice","effect":"roll","amount":{"count":"dice","cards":"own","faces":[6],"plus":1,"max":7}}],"text":"Roll X dice, where X is the number of dice showing 6 on your cards, plus 1 (at most 7)."},{"id":17,"name":"Indigo Veil","attribute":"Cool","icon":2,"ability":[{"trigger":"play","effect":"turn","amount":"all","target":{"cards":"own","attribute":["Cool"],"choose":"one"},"faces":[1,2],"face":"opposite"}],"text":"Turn all dice showing 1 or 2 on one of your Cool cards to the opposite face."},{"id":18,"name":"Iris Mirror","attribute":"Cool","icon":2,"ability":[{"trigger":"play","effect":"turn","amount":1,"target":{"cards":"any","choose":"one"},"which":"chosen","face":"opposite"}],"text":"Turn 1 chosen die on any card to the opposite face."},{"id":19,"name":"Luna Tide","attribute":"Cool","icon":2,"ability":[{"trigger":"play","effect":"reroll","amount":"all","target":{"cards":"own","choose":"all"},"faces":[1,2]}],"text":"Reroll all dice showing 1 or 2 on each of your cards."},{"id":20,"name":"Misty Noir","attribute":"Cool","icon":2,"ability":[{"trigger":"play","effect":"turn","amount":{"count":"cards","cards":"own","attribute":["Cool"],"max":3},"target":{"cards":"rivals","choose":"all"},"which":"highest","face":"down"}],"text":"Turn the X highest dice on each rival card down by one pip, where X is the number of your Cool cards (at most 3)."},{"id":21,"name":"Nova Quill","attribute":"Cool","icon":2,"ability":[{"trigger":"play","effect":"turn","amount":1,"target":{"cards":"own","attribute":["Cool"],"choose":"all"},"which":"lowest","face":6}],"text":"Turn the lowest die on each of your Cool cards to 6."},{"id":22,"name":"Opal Sonata","attribute":"Cool","icon":3,"ability":[{"trigger":"play","effect":"add","amount":1,"target":{"cards":"this"},"if":{"count":"pips","cards":"this","at_most":9}},{"trigger":"mix","mix":4,"effect":"reroll","amount":1,"target":{"cards":"own-other","attribute":["Cool"],"choose":"one"},"which":"chosen"}],"text":"If there are at most 9 pips on this card, add 1 die to this card. MIX 4: Reroll 1 chosen die on one of your other Cool cards."},{"id":23,"name":"Sable Moon","attribute":"Cool","icon":"?","ability":[{"trigger":"play","effect":"remove","amount":"all","target":{"cards":"own-other","choose":"all"},"faces":[1]},{"trigger":"dice","effect":"roll","amount":{"count":"affected","plus":2,"max":5}}],"text":"Remove all dice showing 1 from each of your other cards. Then roll X dice, where X is the number of dice just affected, plus 2 (at most 5)."},{"id":24,"name":"Silver Lining","attribute":"Cool","icon":3,"ability":[{"trigger":"mix","mix":2,"effect":"turn","amount":"all","target":{"cards":"this"},"face":6}],"text":"MIX 2: Turn all dice on this card to 6."},{"id":25,"name":"Winter Waltz","attribute":"Cool","icon":2,"ability":[{"trigger":"play","effect":"add","amount":1,"target":{"cards":"this"},"if":{"count":"cards","cards":"own-other","attribute":["Cool"],"at_least":2}},{"trigger":"mix","mix":2,"effect":"turn","amount":1,"target":{"cards":"own","attribute":["Cool"],"choose":"one"},"which":"lowest","face":6}],"text":"If you have at least 2 other Cool cards, add 1 die to this card. MIX 2: Turn the lowest die on one of your Cool cards to 6."},{"id":26,"name":"Amber Blaze","attribute":"Passion","icon":1,"ability":[{"trigger":"play","effect":"steal","amount":1,"target":{"cards":"rivals","choose":"one"},"which":"chosen","faces":[1,2,3,4],"to":{"cards":"this"}}],"text":"Steal 1 chosen die showing 1, 2, 3 or 4 from a rival card."},{"id":27,"name":"Cherry Bomb","attribute":"Passion","icon":2,"ability":[{"trigger":"play","effect":"remove","amount":1,"target":{"cards":"rivals","icon":3,"choose":"one"},"which":"highest"}],"text":"Remove the highest die from a rival card with icon 3."},{"id":28,"name":"Coral Samba","attribute":"Passion","icon":1,"ability":[{"trigger":"play","effect":"steal","amount":1,"target":{"cards":"rivals","min_dice":2,"choose":"one"},"which":"lowest","to":{"cards":"own","choose":"one"}}],"text":"Steal the lowest die from a rival card with at least 2 dice for one of your cards."},{"id":29,"name":"Ember Dash","attribute":"Passion","icon":2,"ability":[{"trigger":"play","effect":"remove","amount":{"count":"cards","cards":"own-other","attribute":["Passion"],"max":3},"target":{"cards":"rivals","choose":"one"},"which":"lowest"}],"text":"Remove the X lowest dice from a rival card, where X is the number of your other Passion cards (at most 3)."},{"id":30,"name":"Flare Rondo","attribute":"Passion","icon":3,"ability":[{"trigger":"mix","mix":2,"effect":"steal","amount":1,"target":{"cards":"rivals","attribute":["Cute","Cool"],"choose":"one"},"which":"lowest","to":{"cards":"this"}}],"text":"MIX 2: Steal the lowest die from a rival Cute or Cool card."},{"id":31,"name":"Ginger Snap","attribute":"Passion","icon":2,"ability":[{"trigger":"play","effect":"remove","amount":1,"target":{"cards":"own-other","attribute":["Passion"],"choose":"one"},"which":"lowest"},{"trigger":"play","effect":"add","amount":2,"target":{"cards":"same"}}],"text":"Remove the lowest die from one of your other Passion cards. Then add 2 dice to that same card."},{"id":32,"name":"Mango Tango","attribute":"Passion","icon":"?","ability":[{"trigger":"dice","effect":"roll","amount":{"count":"cards","cards":"rivals","plus":-1,"max":4}},{"trigger":"mix","mix":4,"effect":"reroll","amount":1,"target":{"cards":"rivals","choose":"one"},"which":"highest"}],"text":"Roll X dice, where X is the number of rival cards, minus 1 (at most 4). MIX 4: Reroll the highest die on a rival card."},{"id":33,"name":"Pepper Pop","attribute":"Passion","icon":2,"ability":[{"trigger":"play","effect":"reroll","amount":"all","target":{"cards":"rivals","choose":"one"},"faces":[5,6]}],"text":"Reroll all dice showing 5 or 6 on a rival card."},{"id":34,"name":"Ruby Riot","attribute":"Passion","icon":2,"ability":[{"trigger":"play","effect":"remove","amount":1,"target":{"cards":"rivals","min_dice":4,"choose":"all"},"which":"highest"},{"trigger":"mix","mix":3,"effect":"remove","amount":1,"target":{"cards":"rivals","choose":"one"},"which":"lowest"}],"text":"Remove the highest die from each rival card with at least 4 dice. MIX 3: Remove the lowest die from a rival card."},{"id":35,"name":"Scarlet Encore","attribute":"Passion","icon":3,"ability":[{"trigger":"play","effect":"add","amount":1,"target":{"cards":"this"},"if":{"count":"cards","cards":"rivals","at_least":5}},{"trigger":"mix","mix":2,"effect":"add","amount":1,"target":{"cards":"this"}}],"text":"If your rivals have at least 5 cards, add 1 die to this card. MIX 2: Add 1 die to this card."},{"id":36,"name":"Sunny Stomp","attribute":"Passion","icon":"?","ability":[{"trigger":"dice","effect":"roll","amount":{"count":"cards","cards":"own","attribute":["Passion"],"per":2,"times":2,"plus":2,"max":5}}],"text":"Roll X dice, where X is the number of your Passion cards, divided by 2 and rounded down, times 2, plus 2 (at most 5)."},{"id":37,"name":"Tiger Lily","attribute":"Passion","icon":3,"ability":[{"trigger":"play","effect":"move","amount":1,"target":{"cards":"own-other","attribute":["Passion"],"choose":"all"},"which":"lowest","to":{"cards":"this"}}],"text":"Move the lowest die from each of your other Passion cards to this card."},{"id":38,"name":"Zesty Spark","attribute":"Passion","icon":2,"ability":[{"trigger":"mix","mix":2,"effect":"remove","amount":1,"target":{"cards":"rivals","choose":"one"},"which":"chosen","faces":[1,2,3,4]}],"text":"MIX 2: Remove 1 chosen die showing 1, 2, 3 or 4 from a rival card."}]}',4);
INSERT INTO "tables" VALUES('d2b8654328b8','dicy-cards','A','{}',1,2,1.0,'{"target":100,"round_limit":200,"cards":{"any-two":{"text":"Any two dice score their sum; each neighbour freezes a card.","effect":"freeze","affects":"neighbours"},"straight":{"text":"A run of 2 to 6 values scores its sum.","effect":null,"affects":null},"two-pairs":{"text":"Two pairs of different values score their sum.","effect":null,"affects":null},"odds":{"text":"1 to 6 odd dice score their sum.","effect":null,"affects":null},"no-six":{"text":"Six dice without a 6 score their sum.","effect":null,"affects":null}}}',3);
INSERT INTO "tables" VALUES('ad88a8785773','fika','standard','{}',1,2,1.0,'{}',3);
CREATE TABLE "tallies" (
   "table_id" TEXT,
   "scope" INTEGER,
   "tournament" INTEGER,
   "round" INTEGER,
   "format" INTEGER,
   "state" BLOB,
   PRIMARY KEY ("table_id", "scope")
);
INSERT INTO "tallies" VALUES('33c936679e9d',0,1,1,1,X'7B22666F726D6174223A312C22706C6179657273223A322C226D617463686573223A362C227265636F726473223A5B5B22616E79222C22363337393935343666656165222C5B32322E35323930373630333637333932332C342E38383430303232323930313734382C302C342C322C302C322C302C3132332C31313135302C313537395D5D2C5B2277696C64222C22633437646265363638643332222C5B32312E36363935333637303135343136332C342E3739383537353833373333373632362C312C362C312C302C332C322C38302C383438372C3534315D5D2C5B226D6964646C65222C22333631356230393634636630222C5B32392E3538303736353432353636343734372C342E3630313635383632383634323235312C322C362C332C302C312C302C3133322C31323731362C313737355D5D5D2C227061697273223A5B5B302C312C5B312C302C315D2C5B5B312C5B37375D2C5B325D2C5B345D5D2C5B302C5B5D2C5B5D2C5B5D5D2C305D5D2C5B302C322C5B312C302C315D2C5B5B312C5B37375D2C5B325D2C5B345D5D2C5B302C5B5D2C5B5D2C5B5D5D2C305D5D2C5B312C322C5B322C302C305D2C5B5B312C5B37375D2C5B305D2C5B345D5D2C5B302C5B5D2C5B5D2C5B5D5D2C305D5D5D2C227365617473223A5B5B5B312C5B37375D2C5B31305D2C5B31325D5D2C5B302C5B5D2C5B5D2C5B5D5D2C305D2C5B5B312C5B37375D2C5B325D2C5B31325D5D2C5B302C5B5D2C5B5D2C5B5D5D2C305D5D2C22686973746F7279223A5B5B32392E3339353537353937373830343935332C32302E3630343432343032323139353034375D2C5B32332E3335373237363435383537353138362C32362E3634323732333534313432343831345D2C5B32362E3231383036353637363636313836352C32362E3634323732333534313432343831342C31392E35353338373736323833363432375D2C5B32322E35323930373630333637333932332C32362E3634323732333534313432343831342C32352E3232323230303131343430373239335D2C5B32322E35323930373630333637333932332C32332E32363534393538323830323937322C32382E313431353738353538393537395D2C5B32322E35323930373630333637333932332C32312E36363935333637303135343136332C32392E3538303736353432353636343734375D5D2C22737472696465223A317D');
INSERT INTO "tallies" VALUES('d2b8654328b8',0,1,1,1,X'7B22666F726D6174223A312C22706C6179657273223A322C226D617463686573223A362C227265636F726473223A5B5B22616E79222C22363337393935343666656165222C5B32362E3930313832353231323031373731322C342E3936353036323435313331333634342C302C362C332C302C312C302C3133362C393135312C3830335D5D2C5B226D6964646C65222C22333631356230393634636630222C5B31392E33333736393737303231323335342C352E3131313830303739313337373433392C312C342C312C302C332C302C3435362C32313233312C313230325D5D2C5B2277696C64222C22633437646265363638643332222C5B32362E35323338313033323139303438362C342E3630313136313139343432363039392C322C362C322C302C322C322C37352C323837312C3332365D5D5D2C227061697273223A5B5B302C312C5B302C302C325D2C5B5B312C5B37375D2C5B345D2C5B345D5D2C5B302C5B5D2C5B5D2C5B5D5D2C305D5D2C5B312C322C5B312C302C315D2C5B5B312C5B37375D2C5B325D2C5B345D5D2C5B302C5B5D2C5B5D2C5B5D5D2C305D5D2C5B302C322C5B312C302C315D2C5B5B312C5B37375D2C5B325D2C5B345D5D2C5B302C5B5D2C5B5D2C5B5D5D2C305D5D5D2C227365617473223A5B5B5B312C5B37375D2C5B31305D2C5B31325D5D2C5B302C5B5D2C5B5D2C5B5D5D2C305D2C5B5B312C5B37375D2C5B325D2C5B31325D5D2C5B302C5B5D2C5B5D2C5B5D5D2C305D5D2C22686973746F7279223A5B5B32392E3339353537353937373830343935332C32302E3630343432343032323139353034375D2C5B33312E3232393038303639373535362C31382E3737303931393330323434345D2C5B33312E3232393038303639373535362C32322E3937343336323333343537303338372C31382E3133393032353232343037333830355D2C5B33312E3232393038303639373535362C31392E33333736393737303231323335342C32332E30343333343038303037373637345D2C5B33322E38383331373532383637303237372C31392E33333736393737303231323335342C32312E3830353637363535363237383530325D2C5B32362E3930313832353231323031373731322C31392E33333736393737303231323335342C32362E35323338313033323139303438365D5D2C22737472696465223A317D');
INSERT INTO "tallies" VALUES('ad88a8785773',0,1,1,1,X'7B22666F726D6174223A312C22706C6179657273223A322C226D617463686573223A362C227265636F726473223A5B5B22616E79222C22363337393935343666656165222C5B33302E36363233303232393738373634362C352E3131313830303739313337373433392C302C342C332C302C312C302C3132332C373331332C3338365D5D2C5B2277696C64222C22633437646265363638643332222C5B32332E3039383137343738373938323238382C342E3936353036323435313331333634342C312C362C312C302C332C322C38392C353233362C3231395D5D2C5B226D6964646C65222C22333631356230393634636630222C5B32332E34373631383936373830393531342C342E3630313136313139343432363039392C322C362C322C302C322C302C3133322C373636322C3338355D5D5D2C227061697273223A5B5B302C312C5B302C302C325D2C5B5B312C5B37375D2C5B345D2C5B345D5D2C5B302C5B5D2C5B5D2C5B5D5D2C305D5D2C5B302C322C5B312C302C315D2C5B5B312C5B37375D2C5B325D2C5B345D5D2C5B302C5B5D2C5B5D2C5B5D5D2C305D5D2C5B312C322C5B312C302C315D2C5B5B312C5B37375D2C5B325D2C5B345D5D2C5B302C5B5D2C5B5D2C5B5D5D2C305D5D5D2C227365617473223A5B5B5B312C5B37375D2C5B365D2C5B31325D5D2C5B302C5B5D2C5B5D2C5B5D5D2C305D2C5B5B312C5B37375D2C5B365D2C5B31325D5D2C5B302C5B5D2C5B5D2C5B5D5D2C305D5D2C22686973746F7279223A5B5B32392E3339353537353937373830343935332C32302E3630343432343032323139353034375D2C5B33312E3232393038303639373535362C31382E3737303931393330323434345D2C5B32372E3032353633373636353432393631332C31382E3737303931393330323434342C33312E3836303937343737353932363139355D2C5B33302E36363233303232393738373634362C31382E3737303931393330323434342C32362E39353636353931393932323332365D2C5B33302E36363233303232393738373634362C31372E3131363832343731333239373232372C32382E3139343332333434333732313439385D2C5B33302E36363233303232393738373634362C32332E3039383137343738373938323238382C32332E34373631383936373830393531345D5D2C22737472696465223A317D');
CREATE TABLE "tournaments" (
   "id" INTEGER PRIMARY KEY,
   "created" TEXT,
   "finished" TEXT,
   "seed" TEXT,
   "rounds" INTEGER,
   "duration" REAL,
   "seconds" REAL,
   "gauntlet" TEXT,
   "limits" TEXT,
   "sandbox" TEXT,
   "folders" TEXT,
   "arena_version" TEXT
);
INSERT INTO "tournaments" VALUES(1,'2026-12-25T04:29:11.380155+00:00','2026-12-25T04:29:12.669005+00:00','1',1,NULL,1.06972990900067088659e+00,NULL,'{"startup_time":10.0,"memory":2147483648,"max_line":1048576,"log_size":65536}',NULL,'["/class/bots"]','0.1.0');
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
CREATE INDEX "idx_matches_tournament_round_lineup_rotation"
    ON "matches" ("tournament", "round", "lineup", "rotation");
CREATE VIEW "leaderboard" AS 
        SELECT game, variant, players, bot, version, round(mu, 2) AS mu, round(sigma, 2) AS sigma,
               matches, wins, draws, losses, faults, table_id
        FROM ratings JOIN tables ON tables.id = table_id
        ORDER BY game, table_id, ratings.mu DESC;
CREATE VIEW "seats" AS 
        SELECT matches.id AS match, tournament, game, round, seat.key AS seat, seat.value AS bot,
               json_extract(versions, seat.fullkey) AS version,
               json_extract(ranks, seat.fullkey) AS rank,
               json_extract(scores, seat.fullkey) AS score,
               CASE WHEN json_extract(ranks, seat.fullkey) > 0 THEN 'loss'
                    WHEN (SELECT count(*) FROM json_each(ranks) WHERE value = 0) > 1 THEN 'draw'
                    ELSE 'win' END AS result,
               (SELECT faults.kind FROM faults
                WHERE faults.match = matches.id AND faults.seat = seat.key) AS fault,
               rated, table_id
        FROM matches JOIN tables ON tables.id = table_id, json_each(bots) AS seat;
COMMIT;
