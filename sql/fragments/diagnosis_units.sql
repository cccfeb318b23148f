CASE WHEN unit = 'B' AND amount < 1024 THEN printf('%.0f B', amount)
     WHEN unit = 'B' AND amount < 1 << 20 THEN printf('%.1f KiB', amount / (1 << 10))
     WHEN unit = 'B' AND amount < 1 << 30 THEN printf('%.1f MiB', amount / (1 << 20))
     WHEN unit = 'B' AND amount < 1 << 40 THEN printf('%.1f GiB', amount / (1 << 30))
     WHEN unit = 'B' THEN printf('%.1f TiB', amount / (1 << 40))
     WHEN unit = 's' AND amount < 0.0009995 THEN printf('%.3g us', amount * 1e6)
     WHEN unit = 's' AND amount < 0.9995 THEN printf('%.3g ms', amount * 1e3)
     WHEN unit = 's' AND amount < 119.5 THEN printf('%.3g s', amount)
     WHEN unit = 's' AND amount < 3599.5 THEN printf('%d min %d s', (amount + 0.5) / 60, (amount + 0.5) % 60)
     WHEN unit = 's' THEN printf('%,d h %d min', amount / 3600, amount / 60 % 60)
     WHEN unit = 'F' THEN CASE amount WHEN 1 THEN 'this file' ELSE printf('%,d files', amount) END
     -- The directory goes into commands, so it is quoted for a shell.
     WHEN dir NOT GLOB '/*' THEN 'DIR'
     WHEN dir GLOB '*[^A-Za-z0-9/._+=:@-]*' THEN '''' || replace(dir, '''', '''\''''') || ''''
     ELSE dir END
